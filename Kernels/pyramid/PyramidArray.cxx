#include "pyramid/PyramidArray.h"

#include "core/Overlaps.h"

#include <cstring>

namespace vkern::pyramid
{
namespace
{

// For Auto. Measured on a Xeon core with AVX-512, float32 at about five bits a value.
constexpr double kDecodedValuesPerCoreSecond = 0.085e9;

// A chunk takes the GPU about as long as hundreds do side by side, so tiles are as large as pinned
// memory and the overlap of copies allow.
constexpr Index kLargestTileBytesFromHost = 12 << 20;
constexpr Index kLargestTileBytesOnDevice = 128 << 20;
constexpr Index kTilesInFlight = 8; // CUDA runs eight streams side by side.

} // namespace

PyramidArray::PyramidArray(
  const Shape& shape, std::vector<Coding> codings, std::shared_ptr<const ChunkStore> store)
  : EncodedSource(shape)
  , geometry_{ dimsOf(shape.size) }
  , chunks_(chunksOf(shape.size))
  , codings_(std::move(codings))
  , store_(std::move(store))
{
}

ChunkGrid PyramidArray::chunksOf(const Index3& size)
{
  const Index side = Geometry{ dimsOf(size) }.side();
  return { size, perAxis([&](int axis) { return std::clamp<Index>(size[axis], 1, side); }) };
}

Tiling PyramidArray::tilesFor(Backend backend, const Index3& size, Space space) const
{
  if (backend != Backend::Gpu)
  {
    return { size, grain(), 1 };
  }
  const Index chunkBytes = shape().withSize(chunks_.side).bytes();
  const Index wanted = space == Space::Device
    ? kLargestTileBytesOnDevice
    : std::min(shape().withSize(size).bytes() / kTilesInFlight, kLargestTileBytesFromHost);
  const Index count =
    std::min(wanted / chunkBytes, deviceWorkspace() / 4 / deviceBytesFor(chunks_.side));
  Index values = std::max<Index>(count, 1);
  for (const Index length : size)
  {
    values *= length > 1 ? grain() : 1;
  }
  return { size, grain(), values };
}

Index PyramidArray::deviceBytesFor(const Index3& size) const
{
  const Capacity capacity = capacityFor(size);
  return capacity.encoderBytes + shape().components * capacity.codedBytes +
    3 * shape().withSize(size).bytes();
}

Components PyramidArray::write(const Box& box, const Components& values, const Components& exact,
  Stage& stage, MemoryChunks& store) const
{
  const Capacity capacity = capacityFor(box.size);
  Components decoded = stage.scratch(shape().withSize(box.size));
  void* workspace = stage.scratch(capacity.encoderBytes);
  const ComponentRanges ranges = store.ranges();
  for (int component = 0; component < shape().components; ++component)
  {
    auto* bytes = static_cast<std::uint8_t*>(stage.scratch(capacity.codedBytes));
    const auto keep = [&store, &stage, component, bytes, chunks = chunks_.touching(box)](void* host)
    {
      const auto* extents = static_cast<const ChunkExtent*>(host);
      const auto used = static_cast<Index>(extents[chunks.size()].offset);
      const auto* onHost = static_cast<const std::uint8_t*>(stage.fetch(bytes, used));
      for (std::size_t place = 0; place < chunks.size(); ++place)
      {
        store.add(component, chunks[place], onHost + extents[place].offset, extents[place].bytes);
      }
    };

    // One more extent lies at the end of the others, and counts their bytes.
    auto* extents = static_cast<ChunkExtent*>(
      stage.output((capacity.chunks + 1) * Index{ sizeof(ChunkExtent) }, keep));
    stage.clear(extents + capacity.chunks, sizeof(ChunkExtent));
    encode(codings_[component], geometry_,
      { squeezed(values[component]), squeezed(exact[component]), squeezed(decoded[component]) },
      { bytes, extents }, workspace, stage.stream());
    ranges[component]->measure(box, decoded[component], stage);
  }
  return decoded;
}

Index PyramidArray::storedBytesOf(Index chunk) const
{
  Index bytes = 0;
  for (int component = 0; component < shape().components; ++component)
  {
    bytes += store_->storedBytesOf(component, chunk);
  }
  return bytes;
}

Index PyramidArray::storedBytes() const
{
  Index bytes = 0;
  for (Index chunk = 0; chunk < chunks_.count(); ++chunk)
  {
    bytes += storedBytesOf(chunk);
  }
  return bytes;
}

std::shared_ptr<const BrickRanges> PyramidArray::storedRanges(int component) const
{
  const std::scoped_lock lock(mutex_);
  if (!hasRanges_)
  {
    ranges_ = store_->ranges();
    hasRanges_ = true;
  }
  return ranges_[component];
}

bool PyramidArray::isRounded() const
{
  return anyOf(codings_, [](const Coding& coding) { return coding.scale != Scale::Whole; });
}

double PyramidArray::bytesPerCoreSecond() const
{
  return kDecodedValuesPerCoreSecond * static_cast<double>(sizeOf(shape().type));
}

Components PyramidArray::read(const Box& box, Stage& stage) const
{
  Components values = stage.scratch(shape().withSize(box.size));
  readInto(box, stage, values);
  return values;
}

void PyramidArray::readInto(const Box& box, Stage& stage, const Components& destination) const
{
  readLevelInto(0, box, stage, destination);
}

void PyramidArray::readLevelInto(
  int level, const Box& box, Stage& stage, const Components& destination) const
{
  if (box.isEmpty())
  {
    return;
  }
  const Index spacing = Index{ 1 } << level;
  const Box spanned = boxSpanning([&](int axis)
    { return std::pair(box.origin[axis] * spacing, (box.end(axis) - 1) * spacing + 1); });
  const Box touched = roundedOut(spanned, grain()).intersection({ {}, shape().size });

  // The batches of a large box take turns with one workspace.
  const Tiling batches =
    tilesFor(stage.stream() ? Backend::Gpu : Backend::Cpu, touched.size, Space::Device);
  void* workspace = stage.scratch(capacityFor(batches[0].size).decoderBytes);
  const Components written = stage.output(destination);
  for (Index batch = 0; batch < batches.count(); ++batch)
  {
    const Box whole = batches[batch].movedBy(touched.origin);
    const Box ofLevel = boxSpanning([&](int axis)
      { return std::pair(whole.origin[axis] / spacing, ceilDiv(whole.end(axis), spacing)); });
    const Box part = ofLevel.intersection(box);
    for (int component = 0; component < shape().components; ++component)
    {
      decode(codings_[component], geometry_,
        { squeezed(whole.size, 1), squeezed(written[component].crop(part.relativeTo(box.origin))),
          squeezed(minus(part.origin, ofLevel.origin), 0), level },
        stageChunks(component, chunks_.touching(whole), level, stage), workspace, stage.stream());
    }
  }
  if (level == 0)
  {
    measureMissingRanges(box, written, stage);
  }
}

void PyramidArray::readStackInto(
  const std::vector<Box>& boxes, int axis, Stage& stage, const Components& destination) const
{
  if (boxes.size() == 1)
  {
    readInto(boxes.front(), stage, destination);
    return;
  }
  const Index3 size = destination.front().size;
  const auto chunks = flatMapped(boxes, [&](const Box& box) { return chunks_.touching(box); });
  void* workspace = stage.scratch(capacityFor(size).decoderBytes);
  for (int component = 0; component < shape().components; ++component)
  {
    decode(codings_[component], geometry_, { squeezed(size, 1), squeezed(destination[component]) },
      stageChunks(component, chunks, 0, stage), workspace, stage.stream());
  }
  Box place{ {}, boxes.front().size };
  for (const Box& box : boxes)
  {
    measureMissingRanges(box, crop(destination, place), stage);
    place.origin[axis] += place.size[axis];
  }
}

void PyramidArray::measureMissingRanges(
  const Box& box, const Components& values, Stage& stage) const
{
  for (int component = 0; hasRanges_ && component < shape().components; ++component)
  {
    ranges_[component]->measure(box, values[component], stage);
  }
}

Backend PyramidArray::expand(
  const Box& part, const Components& destination, Backend backend, const Progress& progress) const
{
  const Box touched =
    part.isEmpty() ? part : roundedOut(part, grain()).intersection({ {}, shape().size });
  touchPages(destination); // The tiles of a layer of chunks share their huge pages.
  return runOn(backend, workload(shape().withSize(part.size).bytes()),
    [&](Backend chosen)
    {
      const Tiling tiles = tilesFor(chosen, touched.size, destination.front().space);
      const auto readTile = [&](Index tile, Stage& stage)
      {
        const Box box = tiles[tile].movedBy(touched.origin).intersection(part);
        readInto(box, stage, crop(destination, box.relativeTo(part.origin)));
      };
      const Index3 size = tiles.count() > 0 ? tiles[0].size : chunks_.side;
      forEachTile(chosen, tiles.count(), progress, readTile, deviceBytesFor(size) / 2);
    });
}

Index3 PyramidArray::squeezed(const Index3& numbers, Index onUnitAxes) const
{
  return withoutUnitAxes(numbers, shape().size, onUnitAxes);
}

Capacity PyramidArray::capacityFor(const Index3& size) const
{
  const auto wide = std::find_if(codings_.begin(), codings_.end(), std::mem_fn(&Coding::isWide));
  return { wide != codings_.end() ? *wide : codings_.front(), geometry_, squeezed(size, 1) };
}

CodedChunks PyramidArray::stageChunks(
  int component, const std::vector<Index>& chunks, int level, Stage& stage) const
{
  const auto own =
    mapped(chunks, [&](Index chunk) { return store_->read(component, chunk, level); });
  const auto offsets =
    offsetsOf(own, [](const ChunkBytes& one) { return roundUp(one.available, kChunkAlignment); });
  const Index extentBytes = static_cast<Index>(own.size() * sizeof(ChunkExtent));
  const bool isInPlace = stage.space() == Space::Host && own.size() == 1;
  if (isInPlace)
  {
    stage.retain(std::const_pointer_cast<void>(own.front().owner));
  }
  auto* staged =
    static_cast<std::uint8_t*>(stage.input(extentBytes + (isInPlace ? 0 : offsets.back()),
      [&](void* host)
      {
        for (std::size_t place = 0; place < own.size(); ++place)
        {
          static_cast<ChunkExtent*>(
            host)[place] = { static_cast<std::uint64_t>(offsets[place]), own[place].count };
          if (!isInPlace)
          {
            std::memcpy(static_cast<char*>(host) + extentBytes + offsets[place], own[place].data,
              offsets[place + 1] - offsets[place]);
          }
        }
      }));
  auto* isDamaged = static_cast<std::uint32_t*>(stage.output(sizeof(std::uint32_t),
    [this](void* host)
    {
      if (*static_cast<const std::uint32_t*>(host) != 0)
      {
        store_->refuse("a compressed chunk cannot be decoded");
      }
    }));
  stage.clear(isDamaged, sizeof(std::uint32_t));
  return { isInPlace ? const_cast<std::uint8_t*>(own.front().data) : staged + extentBytes,
    reinterpret_cast<ChunkExtent*>(staged), isDamaged };
}

} // namespace vkern::pyramid
