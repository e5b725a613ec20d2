# The arithmetic and its two back ends, without VTK. This folder also configures alone.
cmake_minimum_required(VERSION 3.22)
project(VolumeKernelsCore LANGUAGES CXX)

include(cmake/Settings.cmake)
include(cmake/Cuda.cmake)
find_package(hwy 1.0 CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(VolumeKernelsCore STATIC
  estimate/BlockCounts.cxx
  estimate/BlockSample.cxx
  estimate/CompressionSample.cxx
  measure/Comparison.cxx
  measure/FillFinder.cxx
  measure/Fingerprint.cxx
  measure/Survey.cxx
  reduce/Crossing.cxx
  reduce/Projection.cxx
  reduce/Reduction.cxx
  reduce/SparseProjection.cxx
  reduce/SparseReduction.cxx
  reduce/SparseWay.cxx
  reduce/Sweep.cxx
  reduce/Volume.cxx
  runtime/Arena.cxx
  runtime/Backend.cxx
  runtime/ChunkGrid.cxx
  runtime/Conversion.cxx
  runtime/DeviceSource.cxx
  runtime/Exchange.cxx
  runtime/JoinedSource.cxx
  runtime/Machine.cxx
  runtime/Memory.cxx
  runtime/Overlaps.cxx
  runtime/Pieces.cxx
  runtime/Pipeline.cxx
  runtime/Ranks.cxx
  runtime/Resident.cxx
  runtime/Source.cxx
  runtime/Stage.cxx
  runtime/Target.cxx
  runtime/Threads.cxx
  runtime/Tiling.cxx
  runtime/View.cxx
  scan/Carries.cxx
  scan/Scan.cxx
  scan/Scanner.cxx
  sparse/BlockLayout.cxx
  sparse/BlockMap.cxx
  sparse/BrickStack.cxx
  sparse/ChannelValues.cxx
  sparse/Compression.cxx
  sparse/Corners.cxx
  sparse/MapCpu.cxx
  sparse/MapExchange.cxx
  sparse/MapOperations.cxx
  sparse/PointRouting.cxx
  sparse/Rounding.cxx
  sparse/Selector.cxx
  sparse/SparseArray.cxx
  sparse/Sparsify.cxx
  sparse/Storage.cxx
  sparse/Topology.cxx
  sparse/VolumeMerge.cxx
  sparse/WholeBricks.cxx
  zfp/BitCopy.cxx
  zfp/Chunks.cxx
  zfp/Codec.cxx
  zfp/Compress.cxx
  zfp/CompressedArray.cxx
  zfp/Hull.cxx
  zfp/LengthIndex.cxx
  zfp/Parameters.cxx
  zfp/RecordList.cxx
  zfp/RecordStore.cxx
  zfp/StreamHeader.cxx
  zfp/StreamParser.cxx
  zfp/StreamReading.cxx
  zfp/Tolerance.cxx
  zfp/WholeStream.cxx)
add_library(VolumeKernels::Core ALIAS VolumeKernelsCore)
set(cpu_kernels
  measure/ComparisonCpu.cxx
  measure/SurveyCpu.cxx
  reduce/ProjectionCpu.cxx
  reduce/ReductionCpu.cxx
  runtime/CopyCpu.cxx
  scan/ScanCpu.cxx
  sparse/DenseCpu.cxx
  zfp/BlockRulerCpu.cxx
  zfp/DecodeCpu.cxx
  zfp/EncodeCpu.cxx)
set(gpu_kernels
  measure/ComparisonGpu.cu
  measure/FingerprintGpu.cu
  measure/SurveyGpu.cu
  reduce/ProjectionGpu.cu
  reduce/ReductionGpu.cu
  runtime/CopyGpu.cu
  scan/ScanGpu.cu
  sparse/DenseGpu.cu
  sparse/DeviceQueue.cu
  sparse/MapGpu.cu
  zfp/DecodeGpu.cu
  zfp/EncodeGpu.cu
  zfp/PackingGpu.cu)

add_library(VolumeKernelsSettings INTERFACE)
target_include_directories(VolumeKernelsSettings INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_compile_features(VolumeKernelsSettings INTERFACE cxx_std_17)
target_compile_definitions(VolumeKernelsSettings
  INTERFACE VKERN_WITH_CUDA=$<BOOL:${VOLUMEKERNELS_HAS_CUDA}>)
target_link_libraries(VolumeKernelsCore PUBLIC VolumeKernelsSettings PRIVATE hwy::hwy Threads::Threads)

# The CPU kernels are compiled once per instruction set; runtime/Target.h chooses among them.
set(cpu_targets SCALAR)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND cpu_targets AVX2 AVX3)
endif()
foreach(cpu IN LISTS cpu_targets)
  add_library(VolumeKernels${cpu} OBJECT ${cpu_kernels})
  target_link_libraries(VolumeKernels${cpu} PRIVATE VolumeKernelsSettings hwy::hwy)
  target_compile_definitions(VolumeKernels${cpu}
    PRIVATE HWY_COMPILE_ONLY_STATIC "HWY_BASELINE_TARGETS=(HWY_${cpu}|HWY_SCALAR)")
  # Fused multiply-adds would round differently from one target to the next.
  target_compile_options(VolumeKernels${cpu} PRIVATE -ffp-contract=off)
  target_sources(VolumeKernelsCore PRIVATE $<TARGET_OBJECTS:VolumeKernels${cpu}>)
endforeach()

if(VOLUMEKERNELS_HAS_CUDA)
  target_sources(VolumeKernelsCore PRIVATE runtime/Gpu.cxx ${gpu_kernels})
  target_compile_options(VolumeKernelsCore
    PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr --fmad=false --threads=0>)
  set_source_files_properties(sparse/MapGpu.cu PROPERTIES COMPILE_OPTIONS --extended-lambda)
  # The static runtime loads on machines that have no driver.
  target_link_libraries(VolumeKernelsCore PRIVATE CUDA::cudart_static)
else()
  target_sources(VolumeKernelsCore PRIVATE runtime/NoGpu.cxx)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(CTest)
  if(BUILD_TESTING)
    add_subdirectory(../Testing Testing)
  endif()
endif()
