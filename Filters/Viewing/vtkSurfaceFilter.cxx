#include "Viewing/vtkSurfaceFilter.h"

#include "Core/Job.h"
#include "Grid/Blanking.h"
#include "core/Error.h"

#include <vtkDataSetAttributes.h>
#include <vtkPolyData.h>

vtkSurfaceFilter::vtkSurfaceFilter()
{
  this->SetOutputTypes({ "vtkPolyData" });
}

void vtkSurfaceFilter::Execute(
  vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs)
{
  const auto isLeftOut = [&](const vkern::VolumeArray& array)
  {
    const bool isPartial = array.pieces.size() != job.grids.size();
    const auto& named = array.isOnCells ? this->CellArrays : this->PointArrays;
    if (isPartial && vkern::wantedAmong(named).count(array.name) > 0)
    {
      throw vkern::InputError("Not all blocks have the array '" + array.name +
        "' with one type and component count. Choose blocks with Extract Block first.");
    }
    // Ids cannot be interpolated, and would no longer be unique on cells.
    const vkern::ArrayPiece& first = array.pieces.front();
    return isPartial || vkern::tellsBlanking(array.name) ||
      first.array == first.attributes->GetGlobalIds();
  };
  vkern::eraseIf(job.arrays, isLeftOut);
  std::for_each(job.arrays.begin(), job.arrays.end(), vkern::replaceBitsByBytes);
  vtkPolyData* output = vtkPolyData::GetData(outputs);
  if (!job.grids.empty())
  {
    this->Extract(job, volume, output);
  }
  output->GetFieldData()->ShallowCopy(volume->GetFieldData());
}
