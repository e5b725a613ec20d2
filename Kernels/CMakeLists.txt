# The arithmetic and its two back ends, without VTK. This folder also configures alone.
cmake_minimum_required(VERSION 3.22)
project(VolumeKernelsCore LANGUAGES CXX)

include(cmake/Settings.cmake)
include(cmake/Cuda.cmake)
include(cmake/Highway.cmake)
find_package(Threads REQUIRED)

# The HDF5 filters are built from these two lists alone.
set(decoder_sources
  core/Crc32.cxx
  core/Overlaps.cxx
  core/View.cxx
  exec/BriefThreads.cxx
  exec/Copy.cxx
  exec/Machine.cxx
  exec/Memory.cxx
  hdf5/FilterClass.cxx
  hdf5/OwnChunk.cxx
  hdf5/ZfpChunk.cxx
  pyramid/Codec.cxx
  pyramid/format/Coding.cxx
  pyramid/format/Literals.cxx
  pyramid/format/StoredChunk.cxx
  simd/Target.cxx
  source/Conversion.cxx
  zfp/block/BitCopy.cxx
  zfp/block/Parameters.cxx
  zfp/codec/Codec.cxx
  zfp/storage/RecordList.cxx
  zfp/stream/Block4D.cxx
  zfp/stream/PatchedChunk.cxx
  zfp/stream/Stream4D.cxx
  zfp/stream/StreamHeader.cxx
  zfp/stream/StreamParser.cxx)
set(decoder_kernels
  exec/CopyCpu.cxx
  pyramid/DecodeCpu.cxx
  zfp/codec/DecodeCpu.cxx
  zfp/stream/BlockRulerCpu.cxx)

add_library(VolumeKernelsCore STATIC
  ${decoder_sources}
  contour/Batch.cxx
  contour/Blocks.cxx
  contour/Field.cxx
  contour/Mesh.cxx
  contour/MeshWriting.cxx
  contour/Surface.cxx
  contour/WritingPlan.cxx
  core/ChunkGrid.cxx
  core/Tiling.cxx
  downsample/Downsample.cxx
  downsample/FoldCpu.cxx
  downsample/Part.cxx
  downsample/Partial.cxx
  downsample/SparseFold.cxx
  encoding/ArrayLayout.cxx
  encoding/BlockAlignedPiece.cxx
  encoding/BoxRanges.cxx
  encoding/BoxReader.cxx
  encoding/EncodedSource.cxx
  encoding/Stratum.cxx
  estimate/CompressionSample.cxx
  exec/Arena.cxx
  exec/Backend.cxx
  exec/Cache.cxx
  exec/FreeMemory.cxx
  exec/HostCache.cxx
  exec/Stage.cxx
  exec/Storage.cxx
  exec/Threads.cxx
  exec/TileLoop.cxx
  measure/BrickRanges.cxx
  measure/Comparison.cxx
  measure/Distribution.cxx
  measure/Extrema.cxx
  measure/FillFinder.cxx
  measure/Fingerprint.cxx
  measure/OctaveHistogram.cxx
  measure/SlabStatistics.cxx
  measure/ValueRanges.cxx
  pyramid/ChunkSample.cxx
  pyramid/ChunkStore.cxx
  pyramid/Compress.cxx
  pyramid/Planning.cxx
  pyramid/PyramidArray.cxx
  pyramid/RangeTable.cxx
  ranks/Ranks.cxx
  reduce/CrossRankLines.cxx
  reduce/Projection.cxx
  reduce/Reduction.cxx
  reduce/Sweep.cxx
  reduce/Volume.cxx
  reduce/VolumeReducer.cxx
  scan/Carries.cxx
  scan/Scan.cxx
  scan/Scanner.cxx
  source/DeviceSource.cxx
  source/Exchange.cxx
  source/JoinedSource.cxx
  source/PieceLoop.cxx
  source/Resident.cxx
  source/Source.cxx
  sparse/BlockCounts.cxx
  sparse/BlockLayout.cxx
  sparse/BlockMap.cxx
  sparse/BrickStack.cxx
  sparse/ChannelValues.cxx
  sparse/Corners.cxx
  sparse/MapCpu.cxx
  sparse/MapExchange.cxx
  sparse/MapOperations.cxx
  sparse/PointRouting.cxx
  sparse/Selector.cxx
  sparse/SparseArray.cxx
  sparse/Sparsify.cxx
  sparse/Topology.cxx
  sparse/VolumeMerge.cxx
  sparse/compress/ActiveValues.cxx
  sparse/compress/Rounding.cxx
  sparse/compress/SparseZfp.cxx
  sparse/compress/WholeBricks.cxx
  sparse/reduce/SparseProjection.cxx
  sparse/reduce/SparseReduction.cxx
  sparse/reduce/SparseShortcut.cxx
  zfp/Compress.cxx
  zfp/SlabCompressor.cxx
  zfp/modes/BlockEncoder.cxx
  zfp/modes/BlockPlan.cxx
  zfp/modes/BlockSample.cxx
  zfp/modes/Compressor.cxx
  zfp/storage/CompressedArray.cxx
  zfp/storage/LengthIndex.cxx
  zfp/storage/RecordStore.cxx
  zfp/stream/Chunks.cxx
  zfp/stream/StreamReading.cxx
  zfp/stream/WholeStream.cxx)
add_library(VolumeKernels::Core ALIAS VolumeKernelsCore)
set(cpu_kernels
  contour/StepsCpu.cxx
  measure/BrickRangesCpu.cxx
  measure/ComparisonCpu.cxx
  measure/ExtremaCpu.cxx
  pyramid/EncodeCpu.cxx
  reduce/ProjectionCpu.cxx
  reduce/ReductionCpu.cxx
  scan/ScanCpu.cxx
  sparse/DenseCpu.cxx
  zfp/codec/EncodeCpu.cxx)
set(gpu_kernels
  contour/StepsGpu.cu
  downsample/FoldGpu.cu
  exec/CopyGpu.cu
  exec/LoopsGpu.cu
  measure/BrickRangesGpu.cu
  measure/ComparisonGpu.cu
  measure/ExtremaGpu.cu
  measure/FingerprintGpu.cu
  pyramid/DecodeGpu.cu
  pyramid/EncodeGpu.cu
  reduce/ProjectionGpu.cu
  reduce/ReductionGpu.cu
  scan/ScanGpu.cu
  sparse/DenseGpu.cu
  sparse/MapGpu.cu
  zfp/codec/DecodeGpu.cu
  zfp/codec/EncodeGpu.cu
  zfp/codec/PackingGpu.cu)

add_library(VolumeKernelsSettings INTERFACE)
target_include_directories(VolumeKernelsSettings INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_compile_features(VolumeKernelsSettings INTERFACE cxx_std_17)
target_compile_definitions(VolumeKernelsSettings
  INTERFACE VKERN_WITH_CUDA=$<BOOL:${VOLUMEKERNELS_HAS_CUDA}>)
target_include_directories(VolumeKernelsCore SYSTEM PRIVATE "${HIGHWAY_INCLUDE_DIR}")
target_link_libraries(VolumeKernelsCore PUBLIC VolumeKernelsSettings PRIVATE Threads::Threads)
target_precompile_headers(VolumeKernelsCore PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/cmake/Precompiled.h>")

# The CPU kernels are compiled once per instruction set; simd/Target.h chooses among them.
set(cpu_targets SCALAR)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND cpu_targets AVX2 AVX3)
endif()
foreach(cpu IN LISTS cpu_targets)
  add_library(VolumeKernels${cpu} OBJECT ${cpu_kernels})
  add_library(VolumeKernelsDecoders${cpu} OBJECT ${decoder_kernels})
  foreach(kernels IN ITEMS VolumeKernels${cpu} VolumeKernelsDecoders${cpu})
    target_link_libraries(${kernels} PRIVATE VolumeKernelsSettings)
    target_include_directories(${kernels} SYSTEM PRIVATE "${HIGHWAY_INCLUDE_DIR}")
    target_compile_definitions(${kernels}
      PRIVATE HWY_COMPILE_ONLY_STATIC "HWY_BASELINE_TARGETS=(HWY_${cpu}|HWY_SCALAR)")
    # Fused multiply-adds would round differently from one target to the next.
    target_compile_options(${kernels} PRIVATE -ffp-contract=off -ffunction-sections)
    target_sources(VolumeKernelsCore PRIVATE $<TARGET_OBJECTS:${kernels}>)
  endforeach()
  list(APPEND decoder_objects $<TARGET_OBJECTS:VolumeKernelsDecoders${cpu}>)
endforeach()
add_subdirectory(hdf5)

if(VOLUMEKERNELS_HAS_CUDA)
  target_sources(VolumeKernelsCore PRIVATE exec/Gpu.cxx ${gpu_kernels})
  target_compile_options(VolumeKernelsCore
    PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr --fmad=false --threads=0>)
  set_source_files_properties(sparse/MapGpu.cu PROPERTIES COMPILE_OPTIONS --extended-lambda)
  # The static runtime loads on machines that have no driver.
  target_link_libraries(VolumeKernelsCore PRIVATE CUDA::cudart_static)
else()
  target_sources(VolumeKernelsCore PRIVATE exec/NoGpu.cxx)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(CTest)
  if(BUILD_TESTING)
    add_subdirectory(../Testing Testing)
  endif()
endif()
