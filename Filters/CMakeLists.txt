if(VOLUMEKERNELS_HAS_OPENVDB)
  set(vdb_classes IO/Vdb/vtkSparseVDBWriter)
endif()

vtk_module_add_module(VolumeKernels::Filters
  FORCE_STATIC
  CLASSES
    Analysis/vtkAnalysisFilter
    Analysis/vtkVolumeProjection
    Analysis/vtkVolumeReduce
    Analysis/vtkVolumeScan
    Compression/vtkZFPCompress
    Compression/vtkZFPCompressEstimate
    Compression/vtkZFPDecompress
    Core/vtkManyArraysFilter
    Core/vtkVolumeKernelsFilter
    IO/Vkh5/vtkVKH5Reader
    IO/Vkh5/vtkVKH5Writer
    IO/Zfp/vtkH5ZFPReader
    IO/Zfp/vtkZFPReader
    IO/Zfp/vtkZFPWriter
    IO/vtkVolumeKernelsReader
    IO/vtkVolumeKernelsWriter
    Sparse/vtkExtractActiveVoxels
    Sparse/vtkMergeSparseBlocks
    Sparse/vtkPointsToSparseBlocks
    Sparse/vtkPointsToSparseBlocksEstimate
    Sparse/vtkToSparseBlocks
    Sparse/vtkToSparseBlocksEstimate
    Viewing/vtkVolumeDownsample
    ${vdb_classes}
  SOURCES
    Analysis/Analysis.cxx
    Analysis/DerivedArrays.cxx
    Analysis/ReductionTable.cxx
    Arrays/ArraySelection.cxx
    Arrays/ArraySource.cxx
    Arrays/DeviceCache.cxx
    Arrays/LazyValues.cxx
    Arrays/MemoryLimit.cxx
    Arrays/MissingValues.cxx
    Arrays/PlainArray.cxx
    Arrays/PlainCopy.cxx
    Arrays/Promise.cxx
    Arrays/ResultArrays.cxx
    Arrays/ResultGaps.cxx
    Arrays/SlabCache.cxx
    Arrays/Table.cxx
    Arrays/vtkOnDemandArray.cxx
    Arrays/vtkRangeAnswering.cxx
    Compression/ArrayCompression.cxx
    Compression/CompressionEstimator.cxx
    Compression/CompressionReport.cxx
    Compression/CompressionSettings.cxx
    Compression/Cropping.cxx
    Compression/ErrorField.cxx
    Compression/PieceLayoutCache.cxx
    Compression/SizeForecast.cxx
    Compression/StreamedArray.cxx
    Compression/StreamedCompression.cxx
    Core/Execution.cxx
    Core/Failure.cxx
    Core/Repartition.cxx
    Core/SubExtentInput.cxx
    Grid/Alignment.cxx
    Grid/Blanking.cxx
    Grid/BlockOwnership.cxx
    Grid/DistributedBlocks.cxx
    Grid/FillValues.cxx
    Grid/GridPoints.cxx
    Grid/HiddenGhosts.cxx
    Grid/Parallel.cxx
    Grid/Placement.cxx
    Grid/SharedFacePoints.cxx
    Grid/Volume.cxx
    IO/AtomicFile.cxx
    IO/Hdf5.cxx
    IO/Hdf5Input.cxx
    IO/Hdf5Output.cxx
    IO/InputFile.cxx
    IO/Vkh5/Vkh5Array.cxx
    IO/Vkh5/Vkh5Chunks.cxx
    IO/Vkh5/Vkh5Pieces.cxx
    IO/Vkh5/Vkh5Pyramid.cxx
    IO/Vkh5/Vkh5PyramidChunks.cxx
    IO/Vkh5/Vkh5Ranges.cxx
    IO/Vkh5/Vkh5Reading.cxx
    IO/Vkh5/Vkh5Shared.cxx
    IO/Vkh5/Vkh5Sparse.cxx
    IO/Vkh5/Vkh5SubExtents.cxx
    IO/Vkh5/Vkh5Values.cxx
    IO/Vkh5/Vkh5Writing.cxx
    IO/Vkh5/Vkh5Zfp.cxx
    IO/Zfp/StreamParts.cxx
    IO/Zfp/ZfpFilterValues.cxx
    Sparse/ActiveTuples.cxx
    Sparse/EmptyVoxels.cxx
    Sparse/GridMerge.cxx
    Sparse/MergeFormats.cxx
    Sparse/MergeInputs.cxx
    Sparse/PieceMerge.cxx
    Sparse/PointCloud.cxx
    SparseData/BlockMesh.cxx
    SparseData/BoxParts.cxx
    SparseData/SharedBlocks.cxx
    SparseData/SparseInput.cxx
    SparseData/SparseVolume.cxx
    SparseData/VoxelMesh.cxx
    Viewing/AdaptiveVolume.cxx
    Viewing/Downsampling.cxx
    Viewing/Lattice.cxx
    Viewing/LevelGrid.cxx
    Viewing/Levels.cxx)

# The wrappers that VTK generates include each class by its bare name.
set(class_folders Analysis Compression Core IO IO/Vdb IO/Vkh5 IO/Zfp Sparse Viewing)
list(TRANSFORM class_folders REPLACE ".+" "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/\\0>")
vtk_module_include(VolumeKernels::Filters PUBLIC ${class_folders})
vtk_module_link(VolumeKernels::Filters PRIVATE VolumeKernels::Core)

if(VOLUMEKERNELS_HAS_OPENVDB)
  vtk_module_sources(VolumeKernels::Filters PRIVATE IO/Vdb/VdbFile.cxx)
  vtk_module_link(VolumeKernels::Filters PRIVATE "${OPENVDB_LIBRARY}" TBB::tbb)
  vtk_module_include(VolumeKernels::Filters SYSTEM PRIVATE "${NANOVDB_INCLUDE_DIR}")
endif()
