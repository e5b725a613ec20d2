#include "Compression/vtkZFPDecompress.h"

#include "Arrays/PlainCopy.h"
#include "Arrays/vtkOnDemandArray.h"
#include "Compression/Cropping.h"
#include "Core/Job.h"
#include "Grid/GridPoints.h"
#include "core/Error.h"

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkStructuredExtent.h>

namespace
{

std::string toText(const int extent[6])
{
  const auto textOf = [](int end) { return std::to_string(end); };
  return "[" + vkern::joinedText(std::vector(extent, extent + 6), ", ", textOf) + "]";
}

bool overlap(const int first[6], const int second[6])
{
  return !vkern::boxOf(first).intersection(vkern::boxOf(second)).isEmpty();
}

void expandPoints(const vkern::Job& job)
{
  for (vtkDataSet* grid : job.grids.here())
  {
    const std::vector<vtkDataArray*> points = vkern::geometryOf(grid);
    if (points.size() == 1 && vkern::isOnDemand(points.front()))
    {
      const vkern::Index3 size = vkern::sizeOf(grid, false);
      const auto plain =
        vkern::plainCopiesOf({ { points.front(), size, { {}, size } } }, job.backend, {});
      vkern::setPointsOf(grid, vtkDataArray::SafeDownCast(plain.front()));
    }
  }
}

} // namespace

vtkStandardNewMacro(vtkZFPDecompress);

std::optional<std::array<int, 6>> vtkZFPDecompress::GetCut() const
{
  std::array<int, 6> cut{};
  bool cutsAnyAxis = false;
  for (int first = 0; first < 6; first += 2)
  {
    const bool isWhole = this->VOI[first] == 0 && this->VOI[first + 1] == -1;
    cut[first] = isWhole ? VTK_INT_MIN : this->VOI[first];
    cut[first + 1] = isWhole ? VTK_INT_MAX : this->VOI[first + 1];
    cutsAnyAxis |= !isWhole;
  }
  return cutsAnyAxis ? std::optional(cut) : std::nullopt;
}

int vtkZFPDecompress::RequestInformation(
  vtkInformation* /*request*/, vtkInformationVector** /*inputs*/, vtkInformationVector* outputs)
{
  auto* key = vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT();
  const int* whole = this->GetInputWholeExtent();
  if (auto cut = this->GetCut(); cut && whole && overlap(whole, cut->data()))
  {
    vtkStructuredExtent::Clamp(cut->data(), whole);
    outputs->GetInformationObject(0)->Set(key, cut->data(), 6);
  }
  return 1;
}

void vtkZFPDecompress::Execute(
  vkern::Job& job, vtkDataObject* volume, vtkInformationVector* /*outputs*/)
{
  if (const auto cut = this->GetCut())
  {
    this->Crop(cut->data(), job, volume);
    return;
  }
  for (const vkern::VolumeArray& array : job.arrays)
  {
    const auto stored = vkern::filtered(
      array.pieces, [](const vkern::ArrayPiece& piece) { return vkern::isOnDemand(piece.array); });
    const auto whole = vkern::mapped(stored, [](const vkern::ArrayPiece& piece)
      { return vkern::ArrayBox{ piece.array, piece.size, { {}, piece.size } }; });
    auto holder = stored.begin();
    for (const auto& plain : plainCopiesOf(whole, job.backend, job.progressOn(array)))
    {
      holder++->attributes->AddArray(plain);
    }
  }
  expandPoints(job);
}

void vtkZFPDecompress::Crop(const int cut[6], vkern::Job& job, vtkDataObject* output)
{
  if (output->IsA("vtkUniformGridAMR"))
  {
    throw vkern::InputError(
      "VOI cannot cut an AMR dataset, whose levels count differently. Leave it unset.");
  }
  // A rank's own part may lie outside the VOI, so the whole extent decides where there is one.
  const int* whole = this->GetInputWholeExtent();
  const bool isKnown = whole && vtkDataSet::SafeDownCast(output) && overlap(whole, whole);
  if (!overlap(cut, cut) || (isKnown && !overlap(whole, cut)))
  {
    throw vkern::InputError("VOI " + toText(this->VOI) + " holds no point" +
      (isKnown ? " of the input, whose extent is " + toText(whole) : "") +
      ". Give the first and last index on each axis.");
  }
  vkern::cropVolume(output, job.grids, vkern::boxOf(cut), job.backend, job.progress);
  expandPoints(job);
  this->Repartition(output);
}
