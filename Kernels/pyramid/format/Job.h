// Describes one call of the codec to its kernels, and lays out the memory that they share.
#pragma once

#include "pyramid/format/Geometry.h"
#include "pyramid/format/Literals.h"
#include "pyramid/format/Palette.h"

namespace vkern::pyramid
{

/// Each pass predicts with this many weights, which every lane learns as it goes.
inline constexpr int kWeightsPerPass = 3;

/// The most times that a block's step is halved. The values of such a block are kept exactly.
inline constexpr int kMaxHalvings = 100;

/// Tells where a lane's stream lies after its chunk's index.
struct alignas(8) LaneEntry
{
  static constexpr int kVaried = 255;
  static constexpr int kAllZero = 0;

  std::uint32_t offset;
  std::uint16_t bytes;

  /// Is kAllZero if all residuals are zero, or one more than the code of a literal that fills the
  /// lane. Such a lane needs no stream.
  std::uint8_t content;
  bool hasLiterals;
};

/// What a lane's values say about the way to code their chunk.
struct LaneSurvey
{
  std::uint16_t changes;         // between neighbours along x
  std::uint16_t adjacentChanges; // which follow another change
  bool halvesSteps;
};

template <class Real>
struct alignas(128) GroupSpace
{
  /// On the GPU, each lane has eight symbols in a row, so that it moves them in one instruction.
  VKERN_HOST_DEVICE typename Symbols<Real>::Type& symbolAt(unsigned slot, unsigned lane)
  {
#ifdef __CUDA_ARCH__
    return symbols[(slot / 8 * kLanes + lane) * 8 + slot % 8];
#else
    return symbols[slot * kLanes + lane];
#endif
  }

  typename Symbols<Real>::Type symbols[kSlots * kLanes];
  Real weights[3 * kWeightsPerPass][kLanes];
  LaneEntry lanes[kLanes];
  LaneSurvey surveys[kLanes];

  /// The CPU's encoder measures the runs of all lanes at once.
  typename Symbols<Real>::Int sums[kRuns][kLanes];
  typename Symbols<Real>::Int largest[kRuns][kLanes];
};

/// What a chunk's index says about a whole group.
struct alignas(8) GroupEntry
{
  std::uint8_t lanes;        // that have values
  std::uint8_t lengthBits;   // that a lane with a stream takes in the index
  std::uint8_t content;      // of the lanes without a stream
  std::uint8_t streams;      // lanes that have one
  std::uint32_t streamBytes; // of all those
};

/// The working memory of a chunk, which its GroupSpaces follow.
template <class Real>
struct alignas(128) ChunkSpace
{
  static constexpr int kCoarseValues = 43680; // The levels of three axes take the most.

  VKERN_HOST_DEVICE GroupSpace<Real>& group(int number)
  {
    return reinterpret_cast<GroupSpace<Real>*>(this + 1)[number];
  }

  /// Holds the levels from 1 on, as scaled values. CoarseLevel says where each lies.
  Real coarse[kCoarseValues];
  std::uint8_t halvings[kMaxBlocks];
  Palette palette;

  /// The chunk's first value starts all predictions. Its bits count only if it is a literal.
  std::uint64_t firstBits;
  Real firstScaled;

  GroupEntry groups[Geometry{ 3 }.groups()];
  std::uint32_t indexBytes; // before the streams

  bool startsWithLiteral;
  bool hasLabels;
  bool halvesSteps;
  bool isDamaged;
};

/// Locates a level in ChunkSpace::coarse. The level above all others is the first value alone.
struct CoarseLevel
{
  VKERN_HOST_DEVICE CoarseLevel(Geometry geometry, int level)
    : pitch(geometry.rowLength() / 2)
    , rows(rowsAt(geometry, level))
  {
    for (int finer = 1; finer < level; ++finer)
    {
      const int side = rowsAt(geometry, finer);
      start += pitch * side * (geometry.dims == 3 ? side : 1);
    }
  }

  /// With one axis, a row here is half a row of the level's groups.
  VKERN_HOST_DEVICE int offsetOf(int row, int plane) const
  {
    return start + (plane * rows + row) * pitch;
  }

  int start = 0;
  int pitch;
  int rows;

private:
  VKERN_HOST_DEVICE static int rowsAt(Geometry geometry, int level)
  {
    return geometry.dims == 1 ? std::max(256 >> level, 2) : geometry.side() >> level;
  }
};

inline constexpr int kSmallestChunkBytes = 8;

/// In memory, coded chunks are aligned and padded to this many bytes.
inline constexpr int kChunkAlignment = 16;

/// Tells where a coded chunk lies among the job's bytes.
struct ChunkExtent
{
  std::uint64_t offset;
  std::uint32_t bytes;
};

/// The extents are in the chunks' order, with x fastest, but the bytes are in any order.
struct CodedChunks
{
  std::uint8_t* bytes = nullptr;

  /// The encoder needs one more extent than there are chunks. Its offset must start at zero, and
  /// receives the end of the bytes.
  ChunkExtent* extents = nullptr;

  /// The decoder sets this if a chunk is damaged.
  std::uint32_t* isDamaged = nullptr;
};

/// Describes the work on a box of whole chunks of one component. Axes of length one are left out.
struct Job
{
  /// No lane's stream is longer. A literal takes up to 11 bits besides its own.
  VKERN_HOST_DEVICE static constexpr int laneCapacity(int valueBytes)
  {
    return kSlots * (std::max(valueBytes, 4) + 2) + 16 * (kRuns + 4);
  }

  VKERN_HOST_DEVICE Index chunkCount() const { return product(chunks); }

  VKERN_HOST_DEVICE Index3 originOf(Index chunk) const
  {
    const auto index = static_cast<unsigned>(chunk);
    const auto row = index / static_cast<unsigned>(chunks[0]);
    const auto layer = row / static_cast<unsigned>(chunks[1]);
    const int side = geometry.side();
    return { (index - row * chunks[0]) * side, (row - layer * chunks[1]) * side,
      Index{ layer } * side };
  }

  VKERN_HOST_DEVICE Int3 sizeAt(const Index3& origin) const
  {
    const auto on = [&](int axis)
    { return static_cast<int>(std::min<Index>(size[axis] - origin[axis], geometry.side())); };
    return { on(0), on(1), on(2) };
  }

  template <class Real>
  VKERN_HOST_DEVICE ChunkSpace<Real>& spaceOf(Index chunk) const
  {
    return *reinterpret_cast<ChunkSpace<Real>*>(spaces + chunk * spaceBytes);
  }

  /// Returns the encoder's memory for a lane's stream.
  VKERN_HOST_DEVICE std::uint8_t* streamOf(Index chunk, int group, int lane) const
  {
    return streams + ((chunk * groupCount + group) * kLanes + lane) * streamBytes;
  }

  Geometry geometry;
  int groupCount = 0;
  Index3 size{};
  Index3 chunks{};
  Literals literals;
  bool allowsPalettes = false;

  /// The encoder predicts `values`, and takes literals from `exact`.
  View values;
  View exact;

  /// Receives the box `shown` of the level `finestLevel`. The encoder may go without it.
  View decoded;
  Box shown;
  int finestLevel = 0;
  int threads = 1; // that share each chunk on the CPU

  std::byte* spaces = nullptr;
  Index spaceBytes = 0;
  std::uint8_t* streams = nullptr;
  int streamBytes = 0;

  CodedChunks coded;
};

/// One chunk of a job.
template <class Real>
struct Chunk
{
  VKERN_HOST_DEVICE Chunk(const Job& job, Index number)
    : job(job)
    , number(number)
    , origin(job.originOf(number))
    , size(job.sizeAt(origin))
    , space(job.spaceOf<Real>(number))
  {
  }

  /// Returns null if the chunk has none.
  VKERN_HOST_DEVICE const Palette* palette() const
  {
    return job.allowsPalettes && space.palette.count > 0 ? &space.palette : nullptr;
  }

  /// Returns where a position in a level lies in the job's values.
  VKERN_HOST_DEVICE Index3 inValues(const Int3& position, int level) const
  {
    return { origin[0] + (position[0] << level), origin[1] + (position[1] << level),
      origin[2] + (position[2] << level) };
  }

  /// Returns where a position in the job's values lies in `job.decoded`, which may not hold it.
  VKERN_HOST_DEVICE Index3 inDecoded(const Index3& position) const
  {
    const int level = job.finestLevel;
    return minus(
      { position[0] >> level, position[1] >> level, position[2] >> level }, job.shown.origin);
  }

  /// Writes a value's bits to `job.decoded` if that holds its position in the job's values.
  VKERN_HOST_DEVICE void restore(const Index3& position, std::uint64_t bits) const
  {
    if (const Index3 place = inDecoded(position); holds({ {}, job.shown.size }, place))
    {
      job.literals.store(job.decoded, place, bits);
    }
  }

  VKERN_HOST_DEVICE void restoreFirst() const
  {
    if (space.startsWithLiteral)
    {
      restore(origin, space.firstBits);
    }
  }

  /// Returns whether the decoder needs a group for the planes that the job shows.
  VKERN_HOST_DEVICE bool needs(const Group& group) const
  {
    if (group.level < job.finestLevel || job.geometry.dims < 3)
    {
      return group.level >= job.finestLevel;
    }
    const Index start = -inDecoded(origin)[2];
    int first = static_cast<int>(std::max<Index>(start, 0)) / 4;
    int last = static_cast<int>(std::min<Index>(start + job.shown.size[2], size[2]) - 1) / 4;
    for (int level = job.finestLevel; level < group.level; ++level)
    {
      // The four planes of part p are predicted from the coarser planes 2p - 1 to 2p + 3.
      first = std::max(2 * first - 1, 0) / 4;
      last = (2 * last + 3) / 4;
    }
    return group.part >= first && group.part <= last;
  }

  const Job& job;
  Index number;
  Index3 origin;
  Int3 size;
  ChunkSpace<Real>& space;
};

} // namespace vkern::pyramid
