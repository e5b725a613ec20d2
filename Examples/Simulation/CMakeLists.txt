# This folder also configures alone, against an installed VolumeKernels.
cmake_minimum_required(VERSION 3.22)
project(Simulation LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(VolumeKernels REQUIRED COMPONENTS DeviceArray)
endif()
find_package(MPI REQUIRED COMPONENTS C)

add_library(SimulationMain OBJECT Main.cxx)
target_compile_definitions(SimulationMain PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(SimulationMain PUBLIC
  MPI::MPI_C ParaView::InSitu ParaView::RemotingServerManager ParaView::VTKExtensionsCore
  VolumeKernels::DeviceArray)

add_executable(SimulationCpu GrowthCpu.cxx)
target_link_libraries(SimulationCpu PRIVATE SimulationMain)

if(VOLUMEKERNELS_HAS_CUDA)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  add_library(SimulationKernel OBJECT GrowthGpu.cu)
  target_link_libraries(SimulationKernel PRIVATE VolumeKernels::DeviceArray)
  target_compile_options(SimulationKernel PRIVATE --fmad=false) # as on the CPU
  add_executable(SimulationGpu)
  target_link_libraries(SimulationGpu PRIVATE SimulationMain SimulationKernel CUDA::cudart_static)
endif()
