#include "core/Tiling.h"

#include <algorithm>

namespace vkern
{

Tiling::Tiling(const Index3& size, Index grain, Index targetCount)
  : size_(size)
{
  Index grainsLeft = targetCount;
  for (const Index length : size)
  {
    grainsLeft /= length > 1 ? grain : 1;
  }
  for (int axis = 0; axis < 3; ++axis)
  {
    const Index grains = std::max<Index>(ceilDiv(size[axis], grain), 1);
    const Index cuts = ceilDiv(grains, std::max<Index>(grainsLeft, 1));
    tileSize_[axis] = ceilDiv(grains, cuts) * grain;
    tiles_[axis] = ceilDiv(size[axis], tileSize_[axis]);
    grainsLeft /= grains;
  }
}

Tiling Tiling::inMemoryOrder(const Index3& size, Index grain, Index targetCount)
{
  // Only the slowest axis is cut if a tile holds a whole layer of grains.
  Index layer = 1;
  for (const Index length : size)
  {
    layer *= length > 1 ? roundUp(length, grain) : 1;
  }
  layer /= ceilDiv(size[2] > 1 ? size[2] : size[1] > 1 ? size[1] : size[0], grain);
  return { size, grain, grain > 1 ? std::max(layer, targetCount) : targetCount };
}

Box Tiling::operator[](Index tile) const
{
  const Index3 position = unflatten(tile, tiles_);
  Box box;
  for (int axis = 0; axis < 3; ++axis)
  {
    box.origin[axis] = position[axis] * tileSize_[axis];
    box.size[axis] = std::min(tileSize_[axis], size_[axis] - box.origin[axis]);
  }
  return box;
}

} // namespace vkern
