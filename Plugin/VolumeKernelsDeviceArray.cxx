#include "VolumeKernelsDeviceArray.h"

#include "Arrays/ArraySource.h"
#include "Arrays/vtkOnDemandArray.h"
#include "core/Error.h"
#include "source/DeviceSource.h"

#include <vtkOutputWindow.h>

namespace vkern
{
namespace
{

vtkSmartPointer<vtkDataArray> wrap(const char* name, int vtkType, const void* values,
  const int size[3], int components, gpu::Stream stream)
{
  const auto labels = vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(vtkType));
  if (!name || !holdsNumbers(labels) || labels->GetDataType() != vtkType ||
    std::min({ size[0], size[1], size[2], components }) < 1)
  {
    throw InputError("it needs a name, a numeric type, and sizes of one or more");
  }
  const Shape shape{ scalarTypeOfVtk(vtkType), { size[0], size[1], size[2] }, components };
  if (reinterpret_cast<std::uintptr_t>(values) % sizeOf(shape.type) != 0)
  {
    throw InputError("the pointer is not aligned for its type");
  }
  const auto source = std::make_shared<DeviceSource>(values, shape, stream);

  // The owner refills the values, so the array must not keep any ranges.
  labels->SetName(name);
  return newOnDemandArray(source, {}, vtkDataArray::SafeDownCast(labels), Backend::Auto);
}

} // namespace
} // namespace vkern

vtkDataArray* VolumeKernelsWrapDeviceArray(const char* name, int vtkType, const void* values,
  const int size[3], int components, CUstream_st* stream)
{
  vtkSmartPointer<vtkDataArray> array;
  try
  {
    array = vkern::wrap(name, vtkType, values, size, components, stream);
    array->Register(nullptr);
  }
  catch (const std::exception& error)
  {
    const std::string text =
      std::string("Cannot wrap the array '") + (name ? name : "") + "': " + error.what() + ".";
    vtkOutputWindowDisplayErrorText(text.c_str());
  }
  return array;
}

VolumeKernelsGpuUsage VolumeKernelsGetGpuUsage()
{
  const auto [uploaded, downloaded, held, mostHeld] = vkern::gpu::usage();
  return { uploaded, downloaded, held, mostHeld };
}
