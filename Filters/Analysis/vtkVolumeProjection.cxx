#include "Analysis/vtkVolumeProjection.h"

#include "Analysis/Analysis.h"
#include "Arrays/ResultArrays.h"
#include "Arrays/ResultGaps.h"
#include "Core/Execution.h"
#include "reduce/Projection.h"

#include <vtkCellData.h>
#include <vtkCompositeDataSet.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cstring>
#include <set>

namespace vkern
{
namespace
{

/// Leaves the grid's first layer of points, without arrays.
void collapse(vtkDataSet* grid, Index axis)
{
  Box layer = boxOf(extentOf(grid));
  layer.size[axis] = 1;
  grid->GetPointData()->Initialize();
  grid->GetCellData()->Initialize();
  // Crop() would visit every point for the arrays that are gone.
  grid->IsA("vtkImageData") ? setExtent(grid, layer) : grid->Crop(asExtent(layer).data());
}

/// Marks what lies outside `real` as ghosts, and blanks the lines that have no integer result.
/// `isEmpty` may have no values.
vtkSmartPointer<vtkUnsignedCharArray> ghostsOf(
  const RankBox& isEmpty, const Box& real, const Box& whole, std::uint8_t hiddenBits)
{
  const Box& all = isEmpty.box;
  auto ghosts = vtkSmartPointer<vtkUnsignedCharArray>::New();
  ghosts->SetName(vtkDataSetAttributes::GhostArrayName());
  ghosts->SetNumberOfTuples(product(all.size));
  for (Index place = 0; place < product(all.size); ++place)
  {
    const Index3 position = unflatten(place, all.size);
    const Box entry = Box{ position, { 1, 1, 1 } }.movedBy(all.origin);
    const bool isBlank = !isEmpty.values.empty() && whole.contains(entry) &&
      allOf(isEmpty.values, [&](const View& flags) { return *flags.at<std::uint8_t>(position); });
    ghosts->SetValue(place,
      (real.contains(entry) ? 0 : vtkDataSetAttributes::DUPLICATEPOINT) |
        (isBlank ? hiddenBits : 0));
  }
  return ghosts;
}

bool hasEmptyLines(const std::vector<RankBox>& isEmpty)
{
  return anyOf(isEmpty,
    [](const RankBox& place)
    {
      return place.isHere() &&
        std::memchr(place.values.front().data, 1, shapeOf(place.values).bytes());
    });
}

/// Returns the fill values of an integer result that has lines without values. Collective.
Fills markEmptyLines(const ResultArrays& result, const ResultArrays& isEmpty, const Box& whole,
  const reduce::ProjectionRequest& request, const Fills& skipped, const Ranks& ranks)
{
  using reduce::Operation;
  if (request.operation == Operation::ArgMin || request.operation == Operation::ArgMax)
  {
    return { static_cast<double>(request.firstIndex - 1) };
  }
  if (skipped.empty() || request.operation == Operation::Any || request.operation == Operation::All)
  {
    return {};
  }
  const auto viewsOf = [&](const ResultArrays& arrays)
  {
    return flatMapped(arrays.places(), [&](const RankBox& place)
      { return crop(place.values, place.box.intersection(whole).relativeTo(place.box.origin)); });
  };
  return markGapsApart(
    viewsOf(result), viewsOf(isEmpty), result.type(), { skipped.front() }, ranks);
}

/// The pieces at the low end of the axis take the result. Every other grid is emptied. Returns the
/// fill values that were skipped.
Fills projectInto(const Analysis& analysis, reduce::ProjectionRequest request,
  const std::string& name, Backend backend, const Progress& progress, vtkDataObject* output)
{
  const BlockOwnership& ownership = analysis.ownership();
  const reduce::Volume volume = analysis.volume("a projection");
  const int axis = request.axis;
  const auto collapsed = [&](const Box& box)
  { return box.relativeTo(analysis.whole().origin).between(axis, 0, 1); };
  std::vector<const OwnedPiece*> lowest;
  std::vector<RankBox> places;
  for (const OwnedPiece& piece : ownership.pieces)
  {
    if (!piece.real.isEmpty() && piece.real.origin[axis] == analysis.whole().origin[axis])
    {
      lowest.push_back(&piece);
      places.push_back({ collapsed(piece.all), rankOf(piece.grid) });
    }
  }
  const Box whole = collapsed(analysis.whole());
  const Shape shape{ reduce::resultTypeOf(request.operation, volume.shape().type), whole.size,
    volume.shape().components };
  const ResultArrays isEmpty({ ScalarType::UInt8, whole.size, shape.components }, places);
  Fills skipped;
  Fills fills;
  bool hasBlanks = false;
  auto result =
    ResultArrays::computed(request.operation, shape, places, Space::Host, ownership.ranks,
      [&](const ResultArrays& arrays)
      {
        request.givesDoubles = arrays.type() != shape.type;
        skipped =
          reduce::project(volume, request, arrays.places(), isEmpty.places(), backend, progress);
        hasBlanks = !isFloating(shape.type) && ownership.ranks.any(hasEmptyLines(isEmpty.places()));
        if (hasBlanks)
        {
          fills = markEmptyLines(arrays, isEmpty, whole, request, skipped, ownership.ranks);
        }
        return ValueRanges();
      });

  const auto arrays = result.release(name, analysis.array().pieces.front().array, fills);
  std::set<vtkDataSet*> kept;
  for (std::size_t index = 0; index < lowest.size(); ++index)
  {
    const OwnedPiece& piece = *lowest[index];
    if (!piece.isHere())
    {
      continue;
    }
    kept.insert(piece.grid);
    collapse(piece.grid, axis);
    vtkDataSetAttributes* attributes = attributesOf(piece.grid, ownership.isOfCells);
    attributes->AddArray(arrays[index]);
    attributes->SetActiveScalars(name.c_str());
    if (hasBlanks || !(collapsed(piece.all) == collapsed(piece.real)))
    {
      attributes->AddArray(ghostsOf((hasBlanks ? isEmpty.places() : places)[index],
        collapsed(piece.real), whole, ownership.hiddenBits()));
    }
  }
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(output))
  {
    if (extentOf(block) && kept.count(block) == 0)
    {
      block->Initialize();
    }
  }
  return skipped;
}

} // namespace
} // namespace vkern

vtkStandardNewMacro(vtkVolumeProjection);

int vtkVolumeProjection::RequestInformation(
  vtkInformation* /*request*/, vtkInformationVector** /*inputs*/, vtkInformationVector* outputs)
{
  auto* key = vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT();
  const int* whole = this->GetInputWholeExtent();
  if (int extent[6]; whole && this->Axis >= AXIS_X && this->Axis <= AXIS_Z)
  {
    std::copy_n(whole, 6, extent);
    extent[2 * this->Axis + 1] = std::min(extent[2 * this->Axis], extent[2 * this->Axis + 1]);
    outputs->GetInformationObject(0)->Set(key, extent, 6);
  }
  return 1;
}

void vtkVolumeProjection::Execute(vkern::Analysis& analysis, vtkDataObject* output)
{
  namespace reduce = vkern::reduce;
  const int axis = vkern::enumOf(this->Axis, AXIS_Z, "Axis must be 'X', 'Y' or 'Z'.");
  const reduce::Operation operation = vkern::enumOf(this->Operation, reduce::Operation::All,
    "Operation must be 'Sum', 'Mean', 'Integral', 'Min', 'Max', 'ArgMin', 'ArgMax', 'Any' or "
    "'All'.");
  if (output->IsA("vtkUniformGridAMR"))
  {
    throw vkern::InputError(
      "An AMR dataset cannot hold a projection. Apply Resample To Image first.");
  }
  this->CheckResult(analysis);
  const reduce::ProjectionRequest request{ axis, operation, this->GetValidRange(),
    analysis.whole().origin[axis], this->GetMissingValues().asked };
  const vkern::Fills skipped = vkern::projectInto(analysis, request, this->ResultName,
    this->GetUsableBackend(), this->GetProgressReporter(), output);
  this->GetMissingValues().noteSkipped(analysis.array().name, skipped);
  this->Repartition(output);
}
