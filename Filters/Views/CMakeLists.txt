vtk_module_add_module(VolumeKernels::Views
  FORCE_STATIC
  CLASSES
    vtkAdaptiveVolumeRepresentation
    vtkSMAdaptiveVolumeRepresentationProxy
  SOURCES
    DeliveredGrid.cxx)
vtk_module_link(VolumeKernels::Views PRIVATE VolumeKernels::Core)
