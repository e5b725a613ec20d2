# This folder also configures alone, against an installed VolumeKernels. It needs no ParaView.
cmake_minimum_required(VERSION 3.22)
project(RoundTrip LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(VolumeKernels REQUIRED COMPONENTS Core)
endif()

add_executable(RoundTrip RoundTrip.cxx)
target_link_libraries(RoundTrip PRIVATE VolumeKernels::Core)
