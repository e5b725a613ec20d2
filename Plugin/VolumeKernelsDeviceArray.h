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
  /// What wrapDeviceArray() calls. The caller owns a reference to the result.
  VTK_ABI_EXPORT vtkDataArray* VolumeKernelsWrapDeviceArray(const char* name, int vtkType,
    const void* values, const int size[3], int components, CUstream_st* stream);

  /// In bytes, for this process.
  struct VolumeKernelsGpuUsage
  {
    std::int64_t uploaded; // since the start
    std::int64_t downloaded;
    std::int64_t held; // in GPU memory
    std::int64_t mostHeld;
  };
  VTK_ABI_EXPORT VolumeKernelsGpuUsage VolumeKernelsGetGpuUsage();
}

namespace vkern
{

/// An array over `values`, which lie in GPU memory tuple after tuple, x fastest, on a lattice of
/// `size`. They must outlive it. Each use waits for the work that is then queued on `stream`.
/// Null, with a VTK error, if the memory cannot be used.
template <class T>
vtkSmartPointer<vtkDataArray> wrapDeviceArray(const char* name, const T* values,
  const std::array<int, 3>& size, int components = 1, CUstream_st* stream = nullptr)
{
  return vtk::TakeSmartPointer(VolumeKernelsWrapDeviceArray(
    name, vtkTypeTraits<T>::VTKTypeID(), values, size.data(), components, stream));
}

} // namespace vkern
