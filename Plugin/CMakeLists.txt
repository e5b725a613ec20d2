if(VOLUMEKERNELS_HAS_OPENVDB)
  set(vdb_xml Vdb.xml)
endif()

paraview_add_plugin(VolumeKernels
  REQUIRED_ON_CLIENT
  REQUIRED_ON_SERVER
  VERSION "${PROJECT_VERSION}"
  SERVER_MANAGER_XML
    Bases.xml
    Analysis.xml
    Compression.xml
    Estimates.xml
    Files.xml
    PlainInput.xml
    Sparse.xml
    ${vdb_xml}
  MODULES VolumeKernels::Filters
  MODULE_FILES "${PROJECT_SOURCE_DIR}/Filters/vtk.module")

# Or libopenvdb would call this plugin's copies of its templates, which have statics of their own.
target_link_options(VolumeKernels PRIVATE LINKER:--exclude-libs,ALL)
# Idle threads wait in its code, so it must stay loaded.
target_link_options(VolumeKernels PRIVATE LINKER:-z,nodelete)
