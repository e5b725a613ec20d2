#include "vtkVolumeProjection.h"

#include "Analysis.h"
#include "reduce/Projection.h"
#include "runtime/Error.h"

#include <vtkCellData.h>
#include <vtkCompositeDataSet.h>
#include <vtkImageData.h>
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

Box collapsed(Box box, int axis)
{
  box.origin[axis] = 0;
  box.size[axis] = 1;
  return box;
}

/// Leaves the grid's first layer of points, without arrays.
void collapse(vtkDataSet* grid, Index axis)
{
  std::array<int, 6> extent{};
  std::copy_n(extentOf(grid), 6, extent.begin());
  extent[2 * axis + 1] = extent[2 * axis];
  grid->GetPointData()->Initialize();
  grid->GetCellData()->Initialize();
  // Crop() would visit every point for the arrays that are gone.
  if (auto* image = vtkImageData::SafeDownCast(grid))
  {
    image->SetExtent(extent.data());
  }
  else
  {
    grid->Crop(extent.data());
  }
}

/// Marks the piece's ghosts, and blanks the lines that have no integer result. Null if there are
/// none.
vtkSmartPointer<vtkUnsignedCharArray> ghostsOf(const LatticePiece& piece, int axis,
  const std::optional<LatticeValues>& isEmpty, std::uint8_t hiddenBits)
{
  const Box all = collapsed(piece.all, axis);
  const Box real = collapsed(piece.real, axis);
  if (all.size == real.size && !isEmpty)
  {
    return nullptr;
  }
  auto ghosts = vtkSmartPointer<vtkUnsignedCharArray>::New();
  ghosts->SetName(vtkDataSetAttributes::GhostArrayName());
  ghosts->SetNumberOfTuples(product(all.size));
  for (Index place = 0; place < product(all.size); ++place)
  {
    const Box entry = Box{ unflatten(place, all.size), { 1, 1, 1 } }.movedBy(all.origin);
    std::uint8_t flags = entry.within(real).isEmpty() ? vtkDataSetAttributes::DUPLICATEPOINT : 0;
    if (isEmpty && !entry.within(isEmpty->box).isEmpty())
    {
      const int components = isEmpty->shape.components;
      const auto* tuple = static_cast<const std::uint8_t*>(isEmpty->memory.get()) +
        flatten(entry.seenFrom(isEmpty->box.origin).origin, isEmpty->box.size) * components;
      flags |= std::count(tuple, tuple + components, 0) == 0 ? hiddenBits : 0;
    }
    ghosts->SetValue(place, flags);
  }
  return ghosts;
}

/// The pieces at the low end of the axis take the result. Every other grid is emptied.
void deliver(const Analysis& analysis, int axis, LatticeValues result,
  const std::optional<LatticeValues>& isEmpty, const std::string& name, vtkDataObject* output)
{
  const Lattice& lattice = analysis.lattice();
  std::vector<const LatticePiece*> lowest;
  std::vector<Box> boxes;
  for (const LatticePiece& piece : lattice.pieces)
  {
    if (!piece.real.isEmpty() && piece.real.origin[axis] == analysis.whole().origin[axis])
    {
      lowest.push_back(&piece);
      boxes.push_back(collapsed(piece.all, axis));
    }
  }
  const auto arrays = analysis.arraysOf(std::move(result), boxes, name);
  std::set<vtkDataSet*> kept;
  for (std::size_t index = 0; index < lowest.size(); ++index)
  {
    vtkDataSet* grid = lowest[index]->grid;
    kept.insert(grid);
    collapse(grid, axis);
    vtkDataSetAttributes* attributes = attributesOf(grid, lattice.isOfCells);
    attributes->AddArray(arrays[index]);
    attributes->SetActiveScalars(name.c_str());
    if (const auto ghosts = ghostsOf(*lowest[index], axis, isEmpty, lattice.hiddenBits()))
    {
      attributes->AddArray(ghosts);
    }
  }
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(output))
  {
    if (extentOf(block) && kept.count(block) == 0)
    {
      block->Initialize();
    }
  }
}

} // namespace
} // namespace vkern

vtkStandardNewMacro(vtkVolumeProjection);

int vtkVolumeProjection::RequestInformation(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  auto* key = vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT();
  vtkInformation* input = inputs[0]->GetInformationObject(0);
  if (int extent[6]; input->Has(key) && this->Axis >= 0 && this->Axis < 3)
  {
    input->Get(key, extent);
    extent[2 * this->Axis + 1] = std::min(extent[2 * this->Axis], extent[2 * this->Axis + 1]);
    outputs->GetInformationObject(0)->Set(key, extent, 6);
  }
  return 1;
}

void vtkVolumeProjection::Execute(vkern::Analysis& analysis, vtkDataObject* output)
{
  namespace reduce = vkern::reduce;
  if (this->Axis < 0 || this->Axis > 2)
  {
    throw vkern::InputError("Axis must be 'X', 'Y' or 'Z'.");
  }
  if (this->Operation < 0 || this->Operation > static_cast<int>(reduce::Operation::All))
  {
    throw vkern::InputError("Operation must be 'Sum', 'Mean', 'Integral', 'Min', 'Max', 'ArgMin', "
                            "'ArgMax', 'Any' or 'All'.");
  }
  if (output->IsA("vtkUniformGridAMR"))
  {
    throw vkern::InputError(
      "An AMR dataset cannot hold a projection. Apply Resample To Image first.");
  }
  this->CheckResult(analysis);
  const reduce::Volume volume = analysis.volume("a projection");
  const reduce::ProjectionRequest request{ this->Axis,
    static_cast<reduce::Operation>(this->Operation), this->GetValidRange(),
    analysis.whole().origin[this->Axis], { this->FillValues, this->AutoFill } };

  const vkern::Box box = vkern::collapsed(analysis.whole(), this->Axis);
  const vkern::Shape input = volume.shape();
  vkern::LatticeValues result(
    { reduce::resultTypeOf(request.operation, input.type), box.size, input.components },
    box.origin);
  std::optional<vkern::LatticeValues> isEmpty(std::in_place,
    vkern::Shape{ vkern::ScalarType::UInt8, box.size, input.components }, box.origin);
  reduce::project(volume, request, result.components(), isEmpty->components(),
    this->GetUsableBackend(), this->GetProgressReporter());
  if (vkern::isFloating(result.shape.type) ||
    !std::memchr(isEmpty->memory.get(), 1, isEmpty->shape.bytes()))
  {
    isEmpty.reset();
  }
  vkern::deliver(analysis, this->Axis, std::move(result), isEmpty, this->ResultName, output);
}
