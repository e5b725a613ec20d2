
paraview_add_plugin(VolumeKernels
  REQUIRED_ON_CLIENT
  REQUIRED_ON_SERVER
  VERSION "${PROJECT_VERSION}"
  SERVER_MANAGER_XML
    Bases.xml
    Analysis.xml
    Compression.xml
    PlainInput.xml
    Sparse.xml
  MODULES VolumeKernels::Filters
  MODULE_FILES "${PROJECT_SOURCE_DIR}/Filters/vtk.module")

# Idle threads wait in its code, so it must stay loaded.
target_link_options(VolumeKernels PRIVATE LINKER:-z,nodelete)
