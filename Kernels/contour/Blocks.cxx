#include "contour/Blocks.h"

#include "core/Error.h"
#include "core/Overlaps.h"
#include "exec/FreeMemory.h"

#include <iomanip>
#include <sstream>

namespace vkern::contour
{
namespace
{

constexpr int kBlocksBetweenChecks = 2048;

Box withUpperPoints(const Box& box)
{
  return { box.origin, plus(box.size, { 1, 1, 1 }) };
}

} // namespace

Blocks::Blocks(const Field& field)
  : field_(&field)
  , cells_(boundsOf(field.grid().cells))
  , points_(withUpperPoints(cells_).intersection({ {}, field.grid().size }))
{
  const Index3& size = field.grid().size;
  std::stable_partition(axes_.begin(), axes_.end(), [&](int axis) { return size[axis] > 1; });
  if (cells_.isEmpty() || size == Index3{ 1, 1, 1 })
  {
    return;
  }
  search(roundedOut(points_, kSide));
  std::sort(blocks_.begin(), blocks_.end(),
    [&](const Block& a, const Block& b) { return keyOf(a.origin) < keyOf(b.origin); });
  candidateCount_ = count();
  for (int block = 0; block < candidateCount_; ++block)
  {
    numbers_.emplace(keyOf(blocks_[block].origin), block);
  }
  for (int block = 0; block < candidateCount_; ++block)
  {
    for (int corner = 1; corner < 8; ++corner)
    {
      const Box upper = pointsOf(block, upperNeighbour(corner)).intersection(points_);
      if (!upper.isEmpty() && numbers_.emplace(keyOf(upper.origin), count()).second)
      {
        add(roundedOut(upper, kSide).origin);
      }
    }
  }
}

/// Halves the box, which is made of whole blocks, until the ranges rule it out.
void Blocks::search(const Box& box)
{
  if (!field_->mayCross(field_->rangeIn(withUpperPoints(box).intersection(points_))))
  {
    return;
  }
  const auto axis =
    static_cast<int>(std::max_element(box.size.begin(), box.size.end()) - box.size.begin());
  if (const Index middle = box.origin[axis] + box.size[axis] / kSide / 2 * kSide;
    middle > box.origin[axis])
  {
    search(box.between(axis, box.origin[axis], middle));
    search(box.between(axis, middle, box.end(axis)));
    return;
  }
  add(box.origin);
  if (count() % kBlocksBetweenChecks == 0)
  {
    requireRoomForMasks();
  }
}

void Blocks::requireRoomForMasks() const
{
  const Index bytesPerBlock = 3 * maskBytes() + Index{ sizeof(Visit) };
  requireRoomForSurface("The surface may cross at least " + std::to_string(count()) + " blocks",
    static_cast<double>(count() * bytesPerBlock));
}

void Blocks::add(const Index3& origin)
{
  const Interval range = field_->rangeIn(Box{ origin, blockSize() }.intersection(points_));
  blocks_.push_back({ origin, field_->mayCross(range), range.highest >= field_->isovalue() });
}

Index Blocks::keyOf(const Index3& point) const
{
  return flatten(perAxis([&](int axis) { return point[axis] / kSide; }),
    perAxis([&](int axis) { return ceilDiv(points_.end(axis), kSide); }));
}

int Blocks::neighbourOf(int block, int neighbour) const
{
  const Box points = pointsOf(block, neighbour).intersection(points_);
  const auto found = points.isEmpty() ? numbers_.end() : numbers_.find(keyOf(points.origin));
  return found == numbers_.end() ? -1 : found->second;
}

Box Blocks::pointsOf(int block, int neighbour) const
{
  const Index3 step = toGrid({ neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1 });
  return { perAxis([&](int axis) { return blocks_[block].origin[axis] + kSide * step[axis]; }),
    blockSize() };
}

Index3 Blocks::blockSize() const
{
  return perAxis([&](int axis) { return std::min<Index>(field_->grid().size[axis], kSide); });
}

Index Blocks::maskBytes() const
{
  const Index3 size = toKernels(blockSize());
  return size[1] * size[2] * Index{ sizeof(Row) };
}

Index Blocks::deviceBytesToRead(const std::vector<const BoxReader*>& readers) const
{
  return sumOf(readers, [&](const BoxReader* own) { return own->deviceBytesFor(blockSize()); });
}

Index3 Blocks::toGrid(const Index3& inKernels) const
{
  Index3 onGrid{};
  for (int axis = 0; axis < 3; ++axis)
  {
    onGrid[axes_[axis]] = inKernels[axis];
  }
  return onGrid;
}

void requireRoomForSurface(const std::string& size, double bytes)
{
  constexpr double kSmallestChecked = 16 << 20; // The check takes longer than a smaller surface.
  if (const double free = bytes < kSmallestChecked ? bytes : static_cast<double>(freeMemory());
    bytes > free)
  {
    std::ostringstream text;
    text << std::fixed << std::setprecision(2) << size << ", which take " << bytes / 0x1p30
         << " GiB, but only " << free / 0x1p30
         << " GiB of memory are free. Apply Volume Downsample first, or choose fewer arrays.";
    throw InputError(text.str());
  }
}

} // namespace vkern::contour
