#include "Viewing/AdaptiveVolume.h"

#include "Core/Execution.h"
#include "Grid/HiddenGhosts.h"

#include <vtkAlgorithm.h>
#include <vtkInformation.h>

#include <utility>

namespace vkern
{
namespace
{

// This holds 128^3 floats, which the coarsest stored level of 4096^3 values has.
constexpr Index kOverviewBytes = 8 << 20;

void requireShowable(const Lattice& lattice, const VolumeArray& array)
{
  if (lattice.grids().front()->IsA("vtkStructuredGrid"))
  {
    throw InputError("It is a curvilinear grid. Apply Resample To Image first.");
  }
  if (!lattice.isTiled(array.isOnCells))
  {
    throw InputError("Its blocks do not tile one lattice. Choose one with Extract Block, or apply "
                     "Resample To Image first.");
  }
  if (dimsOf(lattice.size(false)) < 3)
  {
    throw InputError("It is flat. Choose the representation Slice or Surface.");
  }
}

} // namespace

Level AdaptiveVolume::overviewFor(const Wish& wish) const
{
  return levels_->finest(levels_->whole(), std::min(wish.bytes, kOverviewBytes));
}

Level AdaptiveVolume::detailFor(const Wish& wish) const
{
  const Box part = wish.toClip ? levels_->partInView(*wish.toClip) : Box();
  if (part.isEmpty())
  {
    return overviewFor(wish);
  }
  // If the whole volume fits as finely, it also serves when the camera has moved on.
  const Level ofPart = levels_->finest(part, wish.bytes);
  const Level ofWhole = levels_->finest(levels_->whole(), wish.bytes);
  return ofWhole.covers(ofPart) ? ofWhole : ofPart;
}

bool AdaptiveVolume::isStale(const Wish& wish) const
{
  return hasVolume() && (wish.component != component_ || !detail_.level.covers(detailFor(wish)));
}

void AdaptiveVolume::update(
  vtkAlgorithm* algorithm, vtkDataObject* data, const Wish& wish, const Ranks& ranks)
{
  AdaptiveVolume before = std::exchange(*this, {});
  checked("MemoryBudget", static_cast<double>(wish.bytes >> 20), wish.bytes > 0, "at least 1");
  const auto marked = withHiddenGhostsAsDuplicates(data, ranks);
  const DistributedBlocks grids = requireGrids(marked, ranks);
  const char* name = algorithm->GetInputArrayInformation(0)->Get(vtkDataObject::FIELD_NAME());
  if (grids.empty() || !name || !*name)
  {
    return;
  }
  const VolumeArray array = selectArray(grids, algorithm, 0, "The colouring");
  const Lattice lattice(marked, grids);
  requireShowable(lattice, array);
  levels_ = std::make_shared<Levels>(lattice, array);
  vtkDataObject* input = algorithm->GetInputDataObject(0, 0);
  origin_ = { std::max(input->GetMTime(), input->GetUpdateTime()), array.name, array.isOnCells,
    wish.bytes };
  component_ = wish.component;

  const bool isNew = ranks.any(origin_ != before.origin_ || component_ != before.component_);
  const auto read = [&](const Level& level) -> Shown
  { return { level, readLevel(lattice, array, level, component_, progressOf(algorithm)) }; };
  const Level wanted = detailFor(wish);
  if (!isNew && before.detail_.level.covers(wanted))
  {
    *this = before;
    return;
  }
  before.detail_ = {};
  overview_ = isNew ? read(overviewFor(wish)) : before.overview_;
  detail_ = overview_.level.covers(wanted) ? overview_ : read(wanted);
}

} // namespace vkern
