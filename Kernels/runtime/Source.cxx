#include "runtime/Source.h"

namespace vkern
{

Backend Source::expand(
  const Box& part, const Components& destination, Backend backend, const Progress& progress) const
{
  const Shape partShape = shape_.withSize(part.size);
  return runOn(backend, { partShape.bytes(), bytesPerCoreSecond() },
    [&](Backend chosen)
    {
      const Tiling tiles = tilesFor(chosen, partShape, kGrain);
      forEachTile(chosen, tiles.count(), progress, [&](Index tile, Stage& stage)
        { readInto(tiles[tile].movedBy(part.origin), stage, crop(destination, tiles[tile])); });
    });
}

double PlainSource::bytesPerCoreSecond() const
{
  return 2e9;
}

Components PlainSource::read(const Box& tile, Stage& stage) const
{
  return stage.input(crop(array_, tile));
}

void PlainSource::readInto(const Box& tile, Stage& /*stage*/, const Components& destination) const
{
  copy(crop(array_, tile), destination);
}

} // namespace vkern
