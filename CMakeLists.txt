cmake_minimum_required(VERSION 3.22)
# ParaView's searches for HDF5 and MPI need C.
project(VolumeKernels VERSION 0.1.0 LANGUAGES C CXX)

include(Kernels/cmake/Settings.cmake)
include(Kernels/cmake/Cuda.cmake)
include(CTest)
find_package(ParaView 5.11 REQUIRED)

option(VOLUMEKERNELS_USE_OPENVDB "Read and write .vdb and .nvdb if OpenVDB, NanoVDB and Blosc are found" ON)
find_path(NANOVDB_INCLUDE_DIR nanovdb/NanoVDB.h)
find_library(OPENVDB_LIBRARY openvdb)
find_path(BLOSC_INCLUDE_DIR blosc.h)
find_library(BLOSC_LIBRARY blosc)
find_package(TBB QUIET)
if(VOLUMEKERNELS_USE_OPENVDB AND NANOVDB_INCLUDE_DIR AND OPENVDB_LIBRARY AND TBB_FOUND
    AND BLOSC_INCLUDE_DIR AND BLOSC_LIBRARY)
  set(VOLUMEKERNELS_HAS_OPENVDB ON)
else()
  message(NOTICE "VolumeKernels: OpenVDB was not found or is switched off. No .vdb or .nvdb files.")
endif()

add_subdirectory(Kernels)
add_subdirectory(Python)

set(BUILD_SHARED_LIBS ON)
set(CMAKE_INSTALL_LIBDIR lib)
include(GNUInstallDirs)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# The SDK builds the folder that holds the file, which cannot be this one: hence the link.
set(plugin_files "${CMAKE_CURRENT_SOURCE_DIR}/Plugin/paraview.plugin")
option(VOLUMEKERNELS_USE_QT "Build the panel if ParaView has Qt" ON)
if(VOLUMEKERNELS_USE_QT AND PARAVIEW_USE_QT)
  list(APPEND plugin_files "${CMAKE_CURRENT_SOURCE_DIR}/Plugin/UI/paraview.plugin")
endif()
paraview_plugin_scan(
  PLUGIN_FILES ${plugin_files}
  PROVIDES_PLUGINS plugins
  ENABLE_BY_DEFAULT ON)
paraview_plugin_build(PLUGINS ${plugins} LIBRARY_DESTINATION lib ADD_INSTALL_RPATHS OFF)

if(PARAVIEW_USE_PYTHON AND TARGET VTK::netcdf)
  add_subdirectory(Plugin/Archive)
endif()
add_subdirectory(Plugin/Packaging)

if(BUILD_TESTING)
  add_subdirectory(Examples/Kernels)
  if(PARAVIEW_USE_MPI AND TARGET ParaView::InSitu)
    add_subdirectory(Examples/Simulation)
  endif()
  add_subdirectory(Testing)
endif()
