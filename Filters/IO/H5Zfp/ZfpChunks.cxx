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

/// Returns how many chunks the hyperslab touches on each axis.
h5::Dims countsOf(const ZfpHyperslab& wanted)
{
  return generated(wanted.chunk.size(),
    [&](std::size_t axis)
    {
      const hsize_t first = wanted.slab.start[axis];
      const hsize_t side = wanted.chunk[axis];
      return (first + wanted.slab.count[axis] - 1) / side - first / side + 1;
    });
}

/// Returns the part of the hyperslab in one of the chunks that it touches.
Hyperslab partIn(Index number, const h5::Dims& counts, const ZfpHyperslab& wanted)
{
  Hyperslab part = wanted.slab;
  auto rest = static_cast<hsize_t>(number);
  for (std::size_t axis = counts.size(); axis-- > 0; rest /= counts[axis])
  {
    const hsize_t side = wanted.chunk[axis];
    const hsize_t corner = (part.start[axis] / side + rest % counts[axis]) * side;
    const hsize_t end = std::min(part.start[axis] + part.count[axis], corner + side);
    part.start[axis] = std::max(part.start[axis], corner);
    part.count[axis] = end - part.start[axis];
  }
  return part;
}

/// A stream has the axes on which its chunk is longer than one, the last of them first.
zfp::Window4D windowOf(const Hyperslab& part, const ZfpHyperslab& wanted)
{
  zfp::Window4D window{ {}, { 1, 1, 1, 1 }, {}, nullptr };
  Index offset = 0;
  Index stride = 1;
  for (std::size_t axis = wanted.chunk.size(), inStream = 0; axis-- > 0;)
  {
    if (wanted.chunk[axis] > 1)
    {
      window.origin[inStream] = static_cast<Index>(part.start[axis] % wanted.chunk[axis]);
      window.size[inStream] = static_cast<Index>(part.count[axis]);
      window.stride[inStream++] = stride;
    }
    offset += static_cast<Index>(part.start[axis] - wanted.slab.start[axis]) * stride;
    stride *= static_cast<Index>(wanted.slab.count[axis]);
  }
  std::fill(window.stride.begin() + wanted.format.dims, window.stride.end(), stride);
  window.data = static_cast<char*>(wanted.values) + offset * sizeOf(wanted.format.type);
  return window;
}

/// Returns the stream of the chunk that holds `part`, or nothing if that chunk has none.
std::optional<PaddedBytes> streamOf(const Hyperslab& part, const ZfpHyperslab& wanted)
{
  const h5::Dims corner = generated(wanted.chunk.size(),
    [&](std::size_t axis) { return part.start[axis] / wanted.chunk[axis] * wanted.chunk[axis]; });
  hsize_t count = 0;
  if (H5Dget_chunk_storage_size(wanted.dataset, corner.data(), &count) < 0 || count == 0)
  {
    return std::nullopt; // H5Dread() tells a chunk that is absent from a failure.
  }
  hsize_t fileBytes = 0;
  H5Fget_filesize(h5::Id(H5Iget_file_id(wanted.dataset), "finding its file"), &fileBytes);
  if (count > fileBytes)
  {
    throw InputError("it has a chunk that is larger than the file");
  }
  PaddedBytes bytes(static_cast<Index>(count));
  std::uint32_t skipped = 0;
#if H5_VERSION_GE(2, 0, 0)
  std::size_t room = count;
  const herr_t status =
    H5Dread_chunk2(wanted.dataset, H5P_DEFAULT, corner.data(), &skipped, bytes.data(), &room);
#else
  const herr_t status =
    H5Dread_chunk(wanted.dataset, H5P_DEFAULT, corner.data(), &skipped, bytes.data());
#endif
  h5::check(status, "reading a chunk");
  if (skipped % 2 == 0)
  {
    return bytes;
  }
  if (bytes.count() != valuesPerChunk(wanted.format) * sizeOf(wanted.format.type))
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

Index productOf(const h5::Dims& numbers)
{
  return static_cast<Index>(
    std::accumulate(numbers.begin(), numbers.end(), hsize_t{ 1 }, std::multiplies<>()));
}

} // namespace

void decodeZfpChunks(const ZfpHyperslab& wanted,
  const std::function<void(const Hyperslab&)>& readByHdf5, Backend backend,
  const Progress& progress)
{
  const zfp::StreamFormat& format = wanted.format;
  const h5::Dims counts = countsOf(wanted);
  const Index count = productOf(counts);
  const Index batch = std::clamp<Index>(kBatchValues / valuesPerChunk(format), 1, kMaxBatchChunks);
  for (Index first = 0; first < count; first += batch)
  {
    const Index end = std::min(first + batch, count);
    const Progress own = partOf(progress, first, end - first, count);
    std::vector<Chunk> chunks;
    for (Index number = first; number < end; ++number)
    {
      const Hyperslab part = partIn(number, counts, wanted);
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
      decode(chunks, format, backend, productOf(wanted.slab.count) * sizeOf(format.type), own);
    }
  }
}

} // namespace vkern::h5zfp
