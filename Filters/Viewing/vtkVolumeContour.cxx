#include "Viewing/vtkVolumeContour.h"

#include "Core/Execution.h"
#include "Viewing/SurfaceExtraction.h"

#include <vtkObjectFactory.h>

#include <cmath>

vtkStandardNewMacro(vtkVolumeContour);

void vtkVolumeContour::Extract(vkern::Job& job, vtkDataObject* volume, vtkPolyData* output)
{
  for (const double isovalue : this->Isosurfaces)
  {
    vkern::checked("Isosurfaces", isovalue, std::isfinite(isovalue), "finite");
  }
  const vkern::VolumeArray scalars = vkern::selectArray(job.grids, this, 0, "ContourBy");
  if (scalars.pieces.front().array->GetNumberOfComponents() != 1)
  {
    throw vkern::InputError("ContourBy names '" + scalars.name +
      "', which has several components. Take one with Extract Component first.");
  }
  vkern::eraseIf(job.arrays, [&](const vkern::VolumeArray& array)
    { return array.name == scalars.name && array.isOnCells == scalars.isOnCells; });
  vkern::SurfaceExtraction(volume, job, this->GetMissingValues(), scalars, this->ComputeNormals)
    .contour(this->Isosurfaces, output);
}
