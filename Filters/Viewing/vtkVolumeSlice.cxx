#include "Viewing/vtkVolumeSlice.h"

#include "Viewing/SurfaceExtraction.h"
#include "core/Error.h"

#include <vtkMath.h>
#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkVolumeSlice);

vtkMTimeType vtkVolumeSlice::GetMTime()
{
  return std::max(this->Superclass::GetMTime(), this->SliceType ? this->SliceType->GetMTime() : 0);
}

void vtkVolumeSlice::Extract(vkern::Job& job, vtkDataObject* volume, vtkPolyData* output)
{
  // ParaView's planes have an offset, which only their function shows.
  vkern::contour::Double3 origin{};
  vkern::contour::Double3 normal{};
  double atOrigin = 0;
  if (this->SliceType)
  {
    this->SliceType->GetOrigin(origin.data());
    atOrigin = this->SliceType->FunctionValue(origin.data());
    this->SliceType->FunctionGradient(origin.data(), normal.data());
  }
  const double length = vtkMath::Norm(normal.data());
  if (!(length > 0) || !std::isfinite(length + atOrigin + vtkMath::Norm(origin.data())))
  {
    throw vkern::InputError(
      "SliceType must be a plane with a finite Origin, and a Normal that is not zero.");
  }
  origin = vkern::perAxis(
    [&](int axis) { return origin[axis] - atOrigin / length * (normal[axis] / length); });
  vkern::SurfaceExtraction(volume, job, this->GetMissingValues()).slice(origin, normal, output);
}
