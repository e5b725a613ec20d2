// Holds what the GPU's block kernels share. A thread codes one block, with all its values in
// registers, and a warp codes one group of 32 blocks.
#pragma once

#include "zfp/block/BlockAccess.h"
#include "zfp/block/BlockCodec.h"
#include "zfp/block/WarpStream.cuh"
#include "zfp/codec/CodecKernels.h"

VKERN_TARGET_BEGIN

static_assert(zfp::kGroupBlocks == kWarpSize);

inline constexpr int kMaxWarps = 4;

/// The kernels ask for this many resident thread blocks per multiprocessor, which caps their
/// registers. On an H100, 3D floats run 1 to 2% slower with 4 thread blocks, and 4 to 10% slower
/// with 6.
template <class Kind>
inline constexpr int kResidentThreadBlocks = Kind::kDims < 3 ? 4
  : sizeof(typename Kind::Scalar) == 4                       ? 5
                                                             : 3;

/// Declares a block kernel. A kernel that holds more than one block's values at a time needs more
/// registers, so it lowers the number of resident thread blocks by `fewer`.
#define VKERN_BLOCK_KERNEL(Kind, fewer)                                                            \
  __global__ void __launch_bounds__(                                                               \
    kMaxWarps* kWarpSize, std::max(kResidentThreadBlocks<Kind> - (fewer), 2))

/// Kernels that handle patches lower the resident thread blocks by this many. On an H100, one fewer
/// makes verifying 3D floats 20% faster, but doubles 10% slower.
template <class Kind>
inline constexpr int kFewerWithPatches = sizeof(typename Kind::Scalar) == 4 ? 1 : 0;

/// Gives access to a view's blocks by their index in stream order.
template <class Kind>
class BlockView
{
public:
  using Scalar = typename Kind::Scalar;
  static constexpr int N = Kind::kValues;

  explicit BlockView(const View& view)
    : view_(view)
    , blocks_(zfp::blocksOf(view.size))
    , byRow_(blocks_[0])
    , byLayer_(blocks_[1])
    , alignedRows_(hasAlignedRows<Scalar>(view))
    , hasCutBlocks_(product(blocks_) * N != product(view.size))
  {
  }

  VKERN_INLINE bool hasData() const { return view_.data != nullptr; }

  VKERN_INLINE BlockAccess<Scalar, Kind::kDims> operator[](Index block) const
  {
    return { view_, positionOf(block), alignedRows_ };
  }

  VKERN_INLINE Plane<N> placesInside(Index block) const
  {
    return hasCutBlocks_ ? (*this)[block].template placesInside<Plane<N>>() : kWholePlane<N>;
  }

  VKERN_INLINE void load(Index block, Scalar (&values)[N]) const
  {
    Row<Scalar> rows[N / 4];
    if (isRegular())
    {
      forEachRow(block, [&](int row, const Scalar* first)
        { rows[row] = *reinterpret_cast<const Row<Scalar>*>(first); });
    }
    else
    {
      (*this)[block].load(rows, 1);
    }
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      values[i] = rows[i / 4].values[i % 4];
    }
  }

  VKERN_INLINE void store(Index block, const Scalar (&values)[N]) const
  {
    Row<Scalar> rows[N / 4];
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it takes threadIdx for a variable
      rows[i / 4].values[i % 4] = values[i];
    }
    if (isRegular())
    {
      forEachRow(block, [&](int row, Scalar* first) { storeRow(first, rows[row]); });
    }
    else
    {
      (*this)[block].store(rows, 1);
    }
  }

private:
  VKERN_INLINE Index3 positionOf(Index block) const
  {
    const Index row = Kind::kDims > 1 ? byRow_.divide(block) : 0;
    const Index layer = Kind::kDims > 2 ? byLayer_.divide(row) : 0;
    return { block - row * blocks_[0], row - layer * blocks_[1], layer };
  }

  /// Returns whether all blocks are complete and aligned, so that BlockAccess's padding is not
  /// needed.
  VKERN_INLINE bool isRegular() const { return alignedRows_ && !hasCutBlocks_; }

  template <class Move>
  VKERN_INLINE void forEachRow(Index block, Move move) const
  {
    const auto [x, y, z] = positionOf(block);
    Scalar* corner = static_cast<Scalar*>(view_.data) +
      zfp::kBlockSide * (x + y * view_.stride[1] + z * view_.stride[2]);
    VKERN_UNROLL
    for (int row = 0; row < N / 4; ++row)
    {
      move(row, corner + row / 4 * view_.stride[2] + row % 4 * view_.stride[1]);
    }
  }

  View view_;
  Index3 blocks_;
  SmallDivisor<std::uint64_t> byRow_;
  SmallDivisor<std::uint64_t> byLayer_;
  bool alignedRows_;
  bool hasCutBlocks_;
};

/// Describes the work of a launch. Every block kernel takes a BlockGrid as its first argument.
template <class Kind>
struct BlockGrid
{
  /// A thread codes several small blocks in turn, which spreads the cost of starting the thread.
  static constexpr int kRounds = 64 / Kind::kValues;

  /// Gives each warp enough shared memory for its slots, and at least `spareBytes`.
  BlockGrid(
    const View& view, const zfp::Coding& coding, const zfp::Records& records, int spareBytes)
    : values(view)
    , blockCount(product(zfp::blocksOf(view.size)))
    , parameters(coding.parameters)
    , guarantee(Kind::guaranteeOf(coding))
    , stream(records)
    , layout(records.data, parameters.mostBlockBits(view.type))
    , warpBytes(roundUp(std::max(slotsBytes(), spareBytes), sizeof(uint4)))
  {
  }

  /// Returns the size of a warp's slots. A block of varying length needs extra room, because it is
  /// read in aligned 16-byte vectors that may begin before the block.
  int slotsBytes() const
  {
    const int bits = layout.blockBits + (stream.starts ? zfp::kStreamAlignmentBits : 0);
    return slotWords(bits, Kind::kValues) * kSlotPitch * sizeof(Word);
  }

  VKERN_INLINE bool isFixedRate() const { return !Kind::kIsReversible && parameters.blockBits > 0; }

  /// Returns the index of the calling thread's block. Threads beyond the group's `count` blocks
  /// repeat its last block.
  static VKERN_INLINE Index blockIn(Index group, int count)
  {
    return group * kWarpSize + min(threadIdx.x, count - 1);
  }

  /// Calls `code(group, count, slots)` for each group of the calling warp, with the group's index,
  /// its number of blocks, and the warp's first slot. All threads of the kernel must call this.
  template <class Table, class Code>
  VKERN_INLINE void forEachGroup(Code code) const
  {
    extern __shared__ uint4 memory[];
    loadTable<Table>(threadIdx.y * kWarpSize + threadIdx.x, blockDim.y * kWarpSize);
    __syncthreads();
    auto* slots = reinterpret_cast<Word*>(memory + threadIdx.y * warpBytes / sizeof(uint4));
    Index group = (Index{ blockIdx.x } * blockDim.y + threadIdx.y) * kRounds;
    VKERN_ROLLED
    for (int round = 0; round < kRounds && group * kWarpSize < blockCount; ++round, ++group)
    {
      code(group, static_cast<int>(min(blockCount - group * kWarpSize, Index{ kWarpSize })), slots);
      __syncwarp();
    }
  }

  template <class Kernel, class... Arguments>
  void launch(Kernel kernel, gpu::Stream queue, Arguments... arguments) const
  {
    constexpr int kMaxSharedBytes = 48 * 1024 - sizeof(LineDecodingTable); // what every GPU gives
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): slotWords() gives at least three
    const int warps = std::clamp(kMaxSharedBytes / warpBytes, 1, kMaxWarps);
    const auto grid = static_cast<unsigned>(ceilDiv(blockCount, warps * kWarpSize * kRounds));
    kernel<<<grid, dim3(kWarpSize, warps), warps * warpBytes, queue>>>(*this, arguments...);
    gpu::checkLaunch("launching a ZFP kernel");
  }

  BlockView<Kind> values;
  Index blockCount;
  zfp::Parameters parameters;
  zfp::TypedGuarantee<typename Kind::Scalar> guarantee;
  zfp::Records stream;
  StreamLayout layout;
  int warpBytes;
};

VKERN_TARGET_END
