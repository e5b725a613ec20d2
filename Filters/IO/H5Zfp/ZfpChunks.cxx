#include "IO/H5Zfp/ZfpChunks.h"

#include "IO/Zfp/StreamSteps.h"
#include "core/Error.h"
#include "zfp/stream/StreamReading.h"

namespace vkern::h5zfp
{
namespace
{

constexpr Index kBatchValues = Index{ 64 } << 20;
constexpr Index kMaxBatchChunks = 1024;

/// The stream of a chunk, and the part of it that is wanted.
struct Chunk
{
  PaddedBytes bytes;
  zfp::Window4D window;
};

Index valuesPerChunk(const zfp::StreamFormat& format)
{
  return product(format.size) * format.fourthLength;
}

/// A stream has the axes on which its chunk is longer than one, the last of them first.
zfp::Window4D windowOf(const Hyperslab& part, const ZfpHyperslab& wanted)
{
  const h5::Dims& side = wanted.chunks.side();
  const Hyperslab& slab = wanted.chunks.slab();
  zfp::Window4D window{ {}, { 1, 1, 1, 1 }, {}, nullptr };
  Index offset = 0;
  Index stride = 1;
  for (std::size_t axis = side.size(), inStream = 0; axis-- > 0;)
  {
    if (side[axis] > 1)
    {
      window.origin[inStream] = static_cast<Index>(part.start[axis] % side[axis]);
      window.size[inStream] = static_cast<Index>(part.count[axis]);
      window.stride[inStream++] = stride;
    }
    offset += static_cast<Index>(part.start[axis] - slab.start[axis]) * stride;
    stride *= static_cast<Index>(slab.count[axis]);
  }
  std::fill(window.stride.begin() + wanted.format.dims, window.stride.end(), stride);
  window.data = static_cast<char*>(wanted.values) + offset * sizeOf(wanted.format.type);
  return window;
}

/// Returns the stream of the chunk that holds `part`, or nothing if that chunk has none.
std::optional<PaddedBytes> streamOf(const Hyperslab& part, const ZfpHyperslab& wanted)
{
  std::optional<RawChunk> chunk = wanted.chunks.read(part);
  if (chunk && chunk->skippedFilters % 2 == 0)
  {
    return std::move(chunk->bytes);
  }
  if (chunk && chunk->bytes.count() != valuesPerChunk(wanted.format) * sizeOf(wanted.format.type))
  {
    throw InputError("it has a chunk of the wrong size");
  }
  return std::nullopt;
}

void decode4D(
  const std::vector<Chunk>& chunks, const zfp::StreamFormat& format, const Progress& progress)
{
  const auto count = static_cast<Index>(chunks.size());
  if (count >= threadCount())
  {
    forEachTile(Backend::Cpu, count, progress, [&](Index chunk, Stage& /*stage*/)
      { zfp::Stream4D(chunks[chunk].bytes, 0, format).decode(chunks[chunk].window); });
    return;
  }
  for (Index chunk = 0; chunk < count; ++chunk)
  {
    zfp::Stream4D stream(chunks[chunk].bytes, 0, format);
    decodeOnAllCores(stream, chunks[chunk].window, partOf(progress, chunk, 1, count));
  }
}

Index3 firstThree(const zfp::Index4& numbers)
{
  return { numbers[0], numbers[1], numbers[2] };
}

/// `allBytes` is the size of the whole job, by which Auto chooses the back end.
void decode(const std::vector<Chunk>& chunks, const zfp::StreamFormat& format, Backend backend,
  Index allBytes, const Progress& progress)
{
  const auto count = static_cast<Index>(chunks.size());
  Sources arrays(count);
  forEachTile(Backend::Cpu, count, {},
    [&](Index chunk, Stage& /*stage*/)
    {
      std::optional<OneThread> alone; // which need not search for the blocks before taking them
      if (count >= threadCount())
      {
        alone.emplace();
      }
      arrays[chunk] = zfp::readStream(chunks[chunk].bytes, 0, format, format.size).array;
    });
  runOn(backend, { allBytes, arrays.front()->bytesPerCoreSecond() },
    [&](Backend chosen)
    {
      const Tiling tiles = tilesFor(chosen, arrays.front()->shape(), Source::kGrain);
      forEachTile(chosen, count * tiles.count(), progress,
        [&](Index item, Stage& stage)
        {
          const zfp::Window4D& window = chunks[item / tiles.count()].window;
          const Box box{ firstThree(window.origin), firstThree(window.size) };
          const View values{ window.data, format.type, box.size, firstThree(window.stride) };
          if (const Box part = tiles[item % tiles.count()].intersection(box); !part.isEmpty())
          {
            arrays[item / tiles.count()]->readInto(
              part, stage, { values.crop(part.relativeTo(box.origin)) });
          }
        });
    });
}

} // namespace

void decodeZfpChunks(const ZfpHyperslab& wanted,
  const std::function<void(const Hyperslab&)>& readByHdf5, Backend backend,
  const Progress& progress)
{
  const zfp::StreamFormat& format = wanted.format;
  const Index count = wanted.chunks.count();
  const Index batch = std::clamp<Index>(kBatchValues / valuesPerChunk(format), 1, kMaxBatchChunks);
  for (Index first = 0; first < count; first += batch)
  {
    const Index end = std::min(first + batch, count);
    const Progress own = partOf(progress, first, end - first, count);
    std::vector<Chunk> chunks;
    for (Index number = first; number < end; ++number)
    {
      const Hyperslab part = wanted.chunks.partIn(number);
      if (std::optional<PaddedBytes> bytes = streamOf(part, wanted))
      {
        chunks.push_back({ std::move(*bytes), windowOf(part, wanted) });
      }
      else
      {
        readByHdf5(part);
      }
    }
    if (format.dims == 4)
    {
      decode4D(chunks, format, own);
    }
    else if (!chunks.empty())
    {
      decode(
        chunks, format, backend, productOf(wanted.chunks.slab().count) * sizeOf(format.type), own);
    }
  }
}

} // namespace vkern::h5zfp
