#include "Viewing/vtkVolumeDownsample.h"

#include "Core/Execution.h"
#include "Grid/Blanking.h"
#include "Grid/Parallel.h"
#include "SparseData/BlockMesh.h"
#include "SparseData/SparseInput.h"
#include "Viewing/Downsampling.h"

#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

namespace vkern
{
namespace
{

/// Returns the job for one grid.
Job jobFor(vtkDataSet* grid, const Job& job, const Progress& progress)
{
  std::vector<VolumeArray> arrays;
  for (const VolumeArray& array : job.arrays)
  {
    const auto pieces = filtered(array.pieces, [&](const ArrayPiece& piece)
      { return piece.attributes == attributesOf(grid, array.isOnCells); });
    if (!pieces.empty())
    {
      arrays.push_back({ array.name, array.isOnCells, pieces });
    }
  }
  return { job.grids.where([&](vtkDataSet* other) { return other == grid; }), arrays, job.backend,
    progress };
}

/// Tells whether the data, as it is now, has a cell array that the names select.
bool hasCellArray(vtkDataObject* data, const std::vector<std::string>& names)
{
  auto* grid = vtkDataSet::SafeDownCast(volumeIn(data) ? volumeIn(data) : data);
  const std::set<std::string> wanted = wantedAmong(names);
  const auto isSelected = [&](vtkDataArray* array)
  {
    return !tellsBlanking(nameOf(array)) &&
      wanted.count(kAllArrays) + wanted.count(nameOf(array)) > 0;
  };
  return grid && anyOf(dataArraysIn(grid->GetCellData()), isSelected);
}

} // namespace
} // namespace vkern

vtkStandardNewMacro(vtkVolumeDownsample);

vkern::Coarsening vtkVolumeDownsample::GetCoarsening() const
{
  using vkern::reduce::Operation;
  vkern::checked("Factor", this->Factor, this->Factor >= 1, "at least 1");
  const std::optional<enum Operation> operations[] = { Operation::Mean, Operation::Min,
    Operation::Max, std::nullopt };
  return { this->Factor,
    operations[vkern::enumOf(
      this->Operation, SAMPLE, "Operation must be 'Mean', 'Min', 'Max' or 'Sample'.")] };
}

int vtkVolumeDownsample::RequestInformation(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkInformation* output = outputs->GetInformationObject(0);
  const auto describeOutput = [&]
  {
    vkern::Coarsening coarsening = this->GetCoarsening();
    coarsening.followsCells =
      vkern::hasCellArray(vtkDataObject::GetData(inputs[0]), this->CellArrays);
    vtkNew<vtkImageData> outline;
    vkern::setExtent(outline, vkern::boxOf(this->GetInputWholeExtent()));
    outline->CopyInformationFromPipeline(output);
    const vkern::Lattice lattice(outline, vkern::gridsOf(outline, {}));
    const auto request = coarsening.forPositions(lattice.size(false));
    vkern::describe(lattice.coarseGrid(request, { {}, countsOf(request.cubes) }), output);
  };
  if (const int* whole = this->GetInputWholeExtent(); whole && !vkern::boxOf(whole).isEmpty())
  {
    vkern::problemOf(describeOutput); // The execution reports a wrong property.
  }
  return 1;
}

int vtkVolumeDownsample::RequestUpdateExtent(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  // A later filter may stream pieces.
  vkern::requestPiece(inputs[0]->GetInformationObject(0), this->GetRanks());
  return this->Superclass::RequestUpdateExtent(request, inputs, outputs);
}

void vtkVolumeDownsample::Execute(
  vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs)
{
  const vkern::Coarsening coarsening = this->GetCoarsening();
  if (volume->IsA("vtkUniformGridAMR"))
  {
    throw vkern::InputError(
      "An AMR dataset cannot hold coarser grids. Choose a level with Extract AMR Blocks first.");
  }
  if (job.grids.empty())
  {
    return;
  }
  vkern::eraseIf(
    job.arrays, [](const vkern::VolumeArray& array) { return vkern::tellsBlanking(array.name); });
  std::for_each(job.arrays.begin(), job.arrays.end(), vkern::replaceBitsByBytes);
  const vkern::Lattice lattice(volume, job.grids);
  const auto isOnAllGrids = [&](const vkern::VolumeArray& array)
  { return array.pieces.size() == job.grids.size() && lattice.isTiled(array.isOnCells); };
  if (lattice.isTiled(false) && vkern::allOf(job.arrays, isOnAllGrids))
  {
    vkern::downsampleGrids(lattice, coarsening, job, this->GetMissingValues());
  }
  else if (job.grids.areOneGrid())
  {
    throw vkern::InputError("The ranks' pieces do not form one grid with the same arrays. Apply "
                            "Pass Arrays or Resample To Image first.");
  }
  else
  {
    const auto count = static_cast<vkern::Index>(job.grids.size());
    for (vkern::Index index = 0; index < count; ++index)
    {
      vtkDataSet* grid = job.grids[index];
      vkern::Job own = vkern::jobFor(grid, job, vkern::partOf(job.progress, index, 1, count));
      const vkern::Lattice alone(volume, own.grids);
      alone.isTiled(true) ? vkern::downsampleGrids(alone, coarsening, own, this->GetMissingValues())
                          : grid->Initialize();
    }
  }
  this->Repartition(volume);
  // The origin depends on the arrays, which the input may have lacked when it was announced.
  if (auto* image = vtkImageData::SafeDownCast(volume))
  {
    outputs->GetInformationObject(0)->Set(vtkDataObject::ORIGIN(), image->GetOrigin(), 3);
  }
}
