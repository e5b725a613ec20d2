# What `cmake --install` and CPack ship. Every path is relative, so an installation can be moved.
include(CMakePackageConfigHelpers)

# A folder of their own, since ParaView loads every library that it finds on PV_PLUGIN_PATH.
set(plugin_folder lib/volumekernels)
set(header_folder include/volumekernels)
set(package_folder lib/cmake/VolumeKernels)
set(manual_folder share/doc/volumekernels)

# The SDK's own install rules would also ship static libraries that the plugin already holds.
foreach(plugin IN LISTS plugins)
  get_target_property(folder ${plugin} SOURCE_DIR)
  set_property(DIRECTORY "${folder}" PROPERTY EXCLUDE_FROM_ALL ON)
  set_property(TARGET ${plugin} PROPERTY EXCLUDE_FROM_ALL OFF)
  install(TARGETS ${plugin} DESTINATION ${plugin_folder}/${plugin} COMPONENT Plugin)

  # The one place where ParaView looks unasked is `plugins` beside its programs.
  set(link "${CMAKE_CURRENT_BINARY_DIR}/${plugin}")
  file(CREATE_LINK ../../${plugin_folder}/${plugin} "${link}" SYMBOLIC)
  install(FILES "${link}" DESTINATION bin/plugins COMPONENT Plugin)
endforeach()

# This folder lies outside the plugins' own, because ParaView would take the filters for plugins.
install(TARGETS VolumeKernelsHdf5 VolumeKernelsHdf5Zfp DESTINATION lib/volumekernels-hdf5 COMPONENT Plugin)

install(FILES ../../README.md ../../LICENSE DESTINATION ${manual_folder} COMPONENT Plugin)
install(DIRECTORY ../../docs ../../Examples DESTINATION ${manual_folder} COMPONENT Plugin
  PATTERN __pycache__ EXCLUDE)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Development)

set_property(TARGET VolumeKernelsCore PROPERTY EXPORT_NAME Core)
set_property(TARGET VolumeKernelsSettings PROPERTY EXPORT_NAME Settings)
install(TARGETS VolumeKernelsCore VolumeKernelsSettings EXPORT Core
  ARCHIVE DESTINATION lib
  INCLUDES DESTINATION ${header_folder})

# The public headers are installed with those that they include.
set(wanted_headers reduce/Projection.h reduce/Reduction.h scan/Scan.h sparse/MapOperations.h
  sparse/SparseArray.h sparse/Sparsify.h zfp/Compress.h)
set(installed_headers "")
while(wanted_headers)
  list(POP_FRONT wanted_headers header)
  if(NOT header IN_LIST installed_headers)
    list(APPEND installed_headers ${header})
    set(source "${PROJECT_SOURCE_DIR}/Kernels/${header}")
    cmake_path(GET header PARENT_PATH folder)
    install(FILES "${source}" DESTINATION ${header_folder}/${folder})
    file(STRINGS "${source}" includes REGEX "^#include \"")
    list(TRANSFORM includes REPLACE "^#include \"(.*)\".*" "\\1")
    list(APPEND wanted_headers ${includes})
  endif()
endwhile()

set_property(TARGET VolumeKernelsDeviceArray PROPERTY EXPORT_NAME DeviceArray)
target_link_directories(VolumeKernelsDeviceArray
  INTERFACE "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${plugin_folder}/VolumeKernels>")
install(TARGETS VolumeKernelsDeviceArray EXPORT DeviceArray INCLUDES DESTINATION ${header_folder})
install(FILES ../VolumeKernelsDeviceArray.h DESTINATION ${header_folder})

foreach(component IN ITEMS Core DeviceArray)
  install(EXPORT ${component} NAMESPACE VolumeKernels:: DESTINATION ${package_folder})
endforeach()
configure_package_config_file(VolumeKernelsConfig.cmake.in VolumeKernelsConfig.cmake
  INSTALL_DESTINATION ${package_folder} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(VolumeKernelsConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  "${CMAKE_CURRENT_BINARY_DIR}/VolumeKernelsConfig.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/VolumeKernelsConfigVersion.cmake"
  DESTINATION ${package_folder})

include(CPackSettings.cmake)
include(CPack)
