vtk_module_add_module(VolumeKernels::Remoting
  FORCE_STATIC
  CLASSES
    vtkErrorCatcher
    vtkSIPlainInputProperty
    vtkSMImageOrBoxesDomain
    vtkVolumeKernelsSeriesReader
    vtkVolumeKernelsSeriesWriter
  SOURCES
    ArrayAccess.cxx
    Initialize.cxx
    PlainInputPipeline.cxx
    PlainInputs.cxx)
vtk_module_link(VolumeKernels::Remoting PRIVATE VolumeKernels::Core)
