vtk_module_add_module(VolumeKernels::Filters
  FORCE_STATIC
  CLASSES
    vtkSIPlainInputProperty
    vtkVolumeKernelsFilter
    vtkZFPCompress
    vtkZFPDecompress
  SOURCES
    ArraySource.cxx
    CompressionReport.cxx
    Job.cxx
    LazyValues.cxx
    PlainCopy.cxx
    Volume.cxx
    vtkOnDemandArray.cxx
    vtkRangeAnswering.cxx)
vtk_module_link(VolumeKernels::Filters PRIVATE VolumeKernels::Core)
