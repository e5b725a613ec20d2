// The filters, readers and writers as the Python module `vtkVolumeKernels`.
#pragma once

namespace vkern
{

/// Adds the module to Python now, or as soon as ParaView starts Python. VTK gives an object its own
/// methods only if its class was known before Python first met that class.
void installPythonModule();

} // namespace vkern
