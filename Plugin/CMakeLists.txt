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
    Sparse.xml
    ${vdb_xml}
  INITIALIZERS vkern::initializeInParaView
  EXTRA_INCLUDES Remoting/Initialize.h
  SOURCES VolumeKernelsDeviceArray.cxx
  MODULES VolumeKernels::Filters VolumeKernels::Remoting
  MODULE_FILES
    "${PROJECT_SOURCE_DIR}/Filters/vtk.module"
    "${PROJECT_SOURCE_DIR}/Filters/Remoting/vtk.module")

target_link_libraries(VolumeKernels PRIVATE VolumeKernels::Core)

# A simulation that wraps its GPU memory links the plugin itself, which CMake sees as a module.
add_library(VolumeKernelsDeviceArray INTERFACE)
add_library(VolumeKernels::DeviceArray ALIAS VolumeKernelsDeviceArray)
add_dependencies(VolumeKernelsDeviceArray VolumeKernels)
target_include_directories(VolumeKernelsDeviceArray
  INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_link_directories(VolumeKernelsDeviceArray
  INTERFACE "$<BUILD_INTERFACE:$<TARGET_FILE_DIR:VolumeKernels>>")
target_link_libraries(VolumeKernelsDeviceArray INTERFACE VTK::CommonCore -l:VolumeKernels.so)
target_compile_features(VolumeKernelsDeviceArray INTERFACE cxx_std_17)

# Or libopenvdb would call this plugin's copies of its templates, which have statics of their own.
target_link_options(VolumeKernels PRIVATE LINKER:--exclude-libs,ALL)
# Idle threads wait in its code, so it must stay loaded.
target_link_options(VolumeKernels PRIVATE LINKER:-z,nodelete)
