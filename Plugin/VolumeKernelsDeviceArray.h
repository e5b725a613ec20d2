// Hands a simulation's GPU memory to VolumeKernels without a copy. See docs/in-situ.md.
#pragma once

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>
#include <vtkTypeTraits.h>

#include <array>
#include <cstdint>

struct CUstream_st;

extern "C"
{
  /// Implements wrapDeviceArray(). The caller owns a reference to the result.
  VTK_ABI_EXPORT vtkDataArray* VolumeKernelsWrapDeviceArray(const char* name, int vtkType,
    const void* values, const int size[3], int components, CUstream_st* stream);

  /// Counts this process's GPU transfers and GPU memory, in bytes.
  struct VolumeKernelsGpuUsage
  {
    std::int64_t uploaded; // since the process started
    std::int64_t downloaded;
    std::int64_t held;     // in GPU memory now
    std::int64_t mostHeld; // the peak of `held`
  };
  VTK_ABI_EXPORT VolumeKernelsGpuUsage VolumeKernelsGetGpuUsage();
}

namespace vkern
{

/// Returns a VTK array that reads `values` in place. The values must lie in GPU memory, one tuple
/// after another, on a lattice of `size` with x varying fastest. They must outlive the array. Each
/// use of the array first waits for the work that is queued on `stream` at that time.
///
/// If the memory cannot be used, this function reports a VTK error and returns null.
template <class T>
vtkSmartPointer<vtkDataArray> wrapDeviceArray(const char* name, const T* values,
  const std::array<int, 3>& size, int components = 1, CUstream_st* stream = nullptr)
{
  return vtk::TakeSmartPointer(VolumeKernelsWrapDeviceArray(
    name, vtkTypeTraits<T>::VTKTypeID(), values, size.data(), components, stream));
}

} // namespace vkern
