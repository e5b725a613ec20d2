#include "pyramid/Codec.h"

#include "exec/Memory.h"
#include "pyramid/CodecKernels.h"
#include "pyramid/entropy/ChunkIndex.h"

VKERN_TARGET_BEGIN

namespace pyramid
{
namespace
{

template <class Real>
Index endOfLevel(const Job& job, const Coding& coding, int level)
{
  const Chunk<Real> chunk(job, 0);
  for (int group = 0; group < job.groupCount; ++group)
  {
    chunk.space.groups[group].lanes = lanesIn(chunk, group);
  }
  readIndex(chunk, Constants<Real>(coding));
  Index end = chunk.space.indexBytes;
  if (end > job.coded.extents[0].bytes)
  {
    return end; // The streams' lengths were not all there, so their sum would mean nothing.
  }
  for (int group = job.geometry.firstGroupAt(level); group < job.groupCount; ++group)
  {
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): No geometry has more groups.
    for (int lane = 0; lane < chunk.space.groups[group].lanes; ++lane)
    {
      end += chunk.space.group(group).lanes[lane].bytes;
    }
  }
  return end;
}

} // namespace
} // namespace pyramid

VKERN_TARGET_END

namespace vkern::pyramid
{
namespace
{

constexpr Index kAlignment = 128;

template <class Real>
Index spaceBytesOf(Geometry geometry)
{
  return sizeof(ChunkSpace<Real>) + geometry.groups() * sizeof(GroupSpace<Real>);
}

Job jobOf(const Coding& coding, Geometry geometry, const Index3& size, void* workspace)
{
  Job job;
  job.geometry = geometry;
  job.groupCount = geometry.groups();
  job.size = size;
  for (int axis = 0; axis < 3; ++axis)
  {
    job.chunks[axis] = ceilDiv(size[axis], geometry.side());
  }
  job.literals = { coding.type, coding.limits.fills };
  job.allowsPalettes = coding.scale == Scale::Whole;
  job.spaces =
    static_cast<std::byte*>(workspace) + -reinterpret_cast<std::uintptr_t>(workspace) % kAlignment;
  job.spaceBytes = coding.isWide ? spaceBytesOf<double>(geometry) : spaceBytesOf<float>(geometry);
  job.streamBytes = Job::laneCapacity(coding.isWide ? 8 : job.literals.valueBytes);
  return job;
}

} // namespace

Capacity::Capacity(const Coding& coding, Geometry geometry, const Index3& size)
{
  // Besides its values, a lane takes its runs' headers and masks, its states and its length.
  constexpr Index kLaneOverhead = 8 + 16 * kRuns;
  const Job job = jobOf(coding, geometry, size, nullptr);
  chunks = job.chunkCount();
  const Index lanes = chunks * job.groupCount * kLanes;
  codedBytes = roundUp(
    product(size) * (job.streamBytes / kSlots) + lanes * kLaneOverhead + chunks * 3 * kMaxBlocks,
    kChunkAlignment);
  decoderBytes = kAlignment + chunks * job.spaceBytes;
  encoderBytes = decoderBytes + lanes * job.streamBytes;
}

void encode(const Coding& coding, Geometry geometry, const Encoding& encoding,
  const CodedChunks& chunks, void* workspace, gpu::Stream stream)
{
  Job job = jobOf(coding, geometry, encoding.values.size, workspace);
  job.values = encoding.values;
  job.exact = encoding.exact;
  job.allowsPalettes &= job.values.data == job.exact.data;
  job.decoded = encoding.decoded;
  job.shown = { {}, encoding.decoded.data ? job.size : Index3{} };
  job.streams = reinterpret_cast<std::uint8_t*>(job.spaces + job.chunkCount() * job.spaceBytes);
  job.coded = chunks;
  dispatch(
    job.values.space, [&](auto target) { encodeOn<decltype(target)::value>(job, coding, stream); });
}

void decode(const Coding& coding, Geometry geometry, const Decoding& decoding,
  const CodedChunks& chunks, void* workspace, gpu::Stream stream)
{
  Job job = jobOf(coding, geometry, decoding.size, workspace);
  job.decoded = decoding.decoded;
  job.shown = { decoding.origin, decoding.decoded.size };
  job.finestLevel = decoding.level;
  job.threads = decoding.threads;
  job.coded = chunks;
  dispatch(job.decoded.space,
    [&](auto target) { decodeOn<decltype(target)::value>(job, coding, stream); });
}

Index bytesForLevel(const Coding& coding, Geometry geometry, const Index3& size, int level,
  const std::uint8_t* start, Index count)
{
  namespace target = VKERN_TARGET_NAMESPACE::pyramid;
  const Buffer workspace = borrow(MemoryKind::Host, Capacity(coding, geometry, size).decoderBytes);
  ChunkExtent extent{ 0, static_cast<std::uint32_t>(count) };
  std::uint32_t isIncomplete = 0;
  Job job = jobOf(coding, geometry, size, workspace.get());
  job.coded = { const_cast<std::uint8_t*>(start), &extent, &isIncomplete };
  return coding.isWide ? target::endOfLevel<double>(job, coding, level)
                       : target::endOfLevel<float>(job, coding, level);
}

} // namespace vkern::pyramid
