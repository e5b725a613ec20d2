if(VOLUMEKERNELS_HAS_OPENVDB)
  set(vdb_classes vtkSparseVDBWriter)
endif()

vtk_module_add_module(VolumeKernels::Filters
  FORCE_STATIC
  CLASSES
    vtkAnalysisFilter
    vtkErrorCatcher
    vtkExtractActiveVoxels
    vtkH5ZFPReader
    vtkManyArraysFilter
    vtkMergeSparseBlocks
    vtkPointsToSparseBlocks
    vtkPointsToSparseBlocksEstimate
    vtkSIPlainInputProperty
    vtkToSparseBlocks
    vtkToSparseBlocksEstimate
    vtkVKH5Reader
    vtkVKH5Writer
    vtkVolumeKernelsFilter
    vtkVolumeKernelsReader
    vtkVolumeKernelsWriter
    vtkVolumeProjection
    vtkVolumeReduce
    vtkVolumeScan
    vtkZFPCompress
    vtkZFPCompressEstimate
    vtkZFPDecompress
    vtkZFPReader
    vtkZFPWriter
    ${vdb_classes}
  SOURCES
    Alignment.cxx
    Analysis.cxx
    ArraySource.cxx
    Boxes.cxx
    CompressionEstimator.cxx
    CompressionReport.cxx
    Draft.cxx
    ErrorField.cxx
    Hdf5.cxx
    Hdf5Output.cxx
    Job.cxx
    Lattice.cxx
    LazyValues.cxx
    Placement.cxx
    PlainArray.cxx
    PlainCopy.cxx
    PointCloud.cxx
    ReductionTable.cxx
    Running.cxx
    SparseVolume.cxx
    StockLimits.cxx
    Surfaces.cxx
    Table.cxx
    Unboxing.cxx
    Vkh5Array.cxx
    Vkh5Chunks.cxx
    Vkh5Reading.cxx
    Vkh5Sparse.cxx
    Vkh5Values.cxx
    Vkh5Writing.cxx
    Vkh5Zfp.cxx
    Volume.cxx
    VoxelMesh.cxx
    ZfpFilterValues.cxx
    vtkOnDemandArray.cxx
    vtkRangeAnswering.cxx)
vtk_module_link(VolumeKernels::Filters PRIVATE VolumeKernels::Core)

if(VOLUMEKERNELS_HAS_OPENVDB)
  vtk_module_sources(VolumeKernels::Filters PRIVATE VdbFile.cxx)
  vtk_module_link(VolumeKernels::Filters PRIVATE "${OPENVDB_LIBRARY}" TBB::tbb)
  vtk_module_include(VolumeKernels::Filters SYSTEM PRIVATE "${NANOVDB_INCLUDE_DIR}")
endif()
