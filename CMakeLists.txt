cmake_minimum_required(VERSION 3.22)
# ParaView's searches for HDF5 and MPI need C.
project(VolumeKernels VERSION 0.1.0 LANGUAGES C CXX)

include(Kernels/cmake/Settings.cmake)
include(Kernels/cmake/Cuda.cmake)
include(CTest)
find_package(ParaView 5.11 REQUIRED)

add_subdirectory(Kernels)

set(BUILD_SHARED_LIBS ON)
set(CMAKE_INSTALL_LIBDIR lib)
include(GNUInstallDirs)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# The SDK builds the folder that holds the file, which cannot be this one: hence the link.
paraview_plugin_scan(
  PLUGIN_FILES "${CMAKE_CURRENT_SOURCE_DIR}/Plugin/paraview.plugin"
  PROVIDES_PLUGINS plugins
  ENABLE_BY_DEFAULT ON)
paraview_plugin_build(PLUGINS ${plugins} LIBRARY_DESTINATION lib)

if(BUILD_TESTING)
  add_subdirectory(Testing)
endif()
