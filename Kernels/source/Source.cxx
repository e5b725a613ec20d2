#include "source/Source.h"

#include "core/Overlaps.h"

#include <atomic>
#include <cstring>
#include <stdexcept>

namespace vkern
{

Components Source::read(const Box& box, Stage& stage) const
{
  return stage.input(
    shape_.withSize(box.size), [&](const Components& values) { readInto(box, stage, values); });
}

Backend Source::expand(
  const Box& part, const Components& destination, Backend backend, const Progress& progress) const
{
  const Box aligned = product(part.size) > 0 ? alignedBoxOf(part) : part;
  const Shape alignedShape = shape_.withSize(aligned.size);
  return runOn(backend, workload(alignedShape.bytes()),
    [&](Backend chosen)
    {
      const Tiling tiles = tilesFor(chosen, alignedShape, kGrain);
      forEachTile(chosen, tiles.count(), progress,
        [&](Index tile, Stage& stage)
        {
          const Box box = tiles[tile].movedBy(aligned.origin).intersection(part);
          readInto(box, stage, crop(destination, box.relativeTo(part.origin)));
        });
    });
}

Box Source::alignedBoxOf(const Box& box) const
{
  return roundedOut(box, kGrain).intersection({ {}, shape_.size });
}

Components PlainSource::read(const Box& box, Stage& stage) const
{
  return stage.input(crop(array_, box));
}

void PlainSource::readInto(const Box& box, Stage& stage, const Components& destination) const
{
  stage.copy(crop(array_, box), destination);
}

void RemoteSource::readInto(
  const Box& /*box*/, Stage& /*stage*/, const Components& /*destination*/) const
{
  throw std::logic_error("the values lie on rank " + std::to_string(rank_));
}

Tiling tilesToRead(Backend backend, const Source& source)
{
  constexpr Index kValuesPerDeviceTile = 1 << 24;
  return backend == Backend::Gpu && source.space() == Space::Device
    ? Tiling(source.shape().size, source.grain(), kValuesPerDeviceTile / source.shape().components)
    : tilesFor(backend, source.shape(), source.grain());
}

std::vector<Components> copiesOf(const Sources& small, Stage& host)
{
  const std::vector<Index> starts = offsetsOf(
    small, [](const auto& source) { return roundUp(source->shape().bytes(), sizeof(double)); });
  const Components bytes = host.scratch({ ScalarType::UInt8, { starts.back(), 1, 1 } });
  const auto placeIn = [&](const Components& all, std::size_t index)
  {
    return interleaved(
      all.front().at<char>({ starts[index], 0, 0 }), small[index]->shape(), all.front().space);
  };
  const bool areOnDevice = !small.empty() &&
    allOf(small, [](const auto& source) { return source->space() == Space::Device; });
  forEachTile(areOnDevice ? Backend::Gpu : Backend::Cpu, 1, {},
    [&](Index /*tile*/, Stage& stage)
    {
      const Components written = stage.output(bytes);
      for (std::size_t index = 0; index < small.size(); ++index)
      {
        stage.copy(
          small[index]->read({ {}, small[index]->shape().size }, stage), placeIn(written, index));
        if (!areOnDevice)
        {
          stage.finish();
        }
      }
    });
  return generated(small.size(), [&](std::size_t index) { return placeIn(bytes, index); });
}

bool haveSameBits(const Source& first, const Source& second)
{
  const Tiling tiles =
    tilesFor(Backend::Cpu, first.shape(), std::max(first.grain(), second.grain()));
  std::atomic<bool> differ{ false };
  forEachTile(Backend::Cpu, tiles.count(), {},
    [&](Index tile, Stage& stage)
    {
      const Shape shape = first.shape().withSize(tiles[tile].size);
      const auto bytesOf = [&](const Source& source)
      {
        const Components packed = stage.scratch(shape);
        copy(source.read(tiles[tile], stage), packed);
        return packed.front().data;
      };
      if (!differ && std::memcmp(bytesOf(first), bytesOf(second), shape.bytes()) != 0)
      {
        differ = true;
      }
    });
  return !differ;
}

} // namespace vkern
