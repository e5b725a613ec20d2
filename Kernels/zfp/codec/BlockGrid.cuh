// What the GPU's block kernels share. A thread codes one block with all its values in registers,
// and a warp codes one group.
#pragma once

#include "zfp/block/BlockAccess.h"
#include "zfp/block/BlockCodec.h"
#include "zfp/block/WarpStream.cuh"
#include "zfp/codec/CodecKernels.h"

VKERN_TARGET_BEGIN

static_assert(zfp::kGroupBlocks == kWarpSize);

inline constexpr int kMostWarps = 4;

/// Caps the registers. On an H100, 3D floats run 1 to 2% slower with 4 and 4 to 10% slower with 6.
template <class Kind>
inline constexpr int kResidentThreadBlocks = Kind::kDims < 3 ? 4
  : sizeof(typename Kind::Scalar) == 4                       ? 5
                                                             : 3;

/// A kernel that holds more than one block's values at a time takes `fewer` resident thread blocks.
#define VKERN_BLOCK_KERNEL(Kind, fewer)                                                            \
  __global__ void __launch_bounds__(                                                               \
    kMostWarps* kWarpSize, std::max(kResidentThreadBlocks<Kind> - (fewer), 2))

/// On an H100, verifying 3D floats is 20% faster with one fewer, and doubles are 10% slower.
template <class Kind>
inline constexpr int kFewerWithPatches = sizeof(typename Kind::Scalar) == 4 ? 1 : 0;

/// A view, with its blocks in stream order.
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

  /// Such a view needs none of BlockAccess's care for padding.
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

/// The one argument that every block kernel has.
template <class Kind>
struct BlockGrid
{
  /// Small blocks take several rounds per thread, which spreads the cost of starting one.
  static constexpr int kRounds = 64 / Kind::kValues;

  /// A warp gets room for its slots, and `spareBytes` if that is more.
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

  /// A block of varying length is read in whole vectors, which begin before it.
  int slotsBytes() const
  {
    const int bits = layout.blockBits + (stream.starts ? zfp::kStreamAlignmentBits : 0);
    return slotWords(bits, Kind::kValues) * kSlotPitch * sizeof(Word);
  }

  VKERN_INLINE bool isFixedRate() const { return !Kind::kIsReversible && parameters.blockBits > 0; }

  /// The calling thread's. Threads beyond a group's `count` repeat its last block.
  static VKERN_INLINE Index blockIn(Index group, int count)
  {
    return group * kWarpSize + min(threadIdx.x, count - 1);
  }

  /// Calls `code` with each group of the calling warp: its number, how many blocks it has, and the
  /// first of the warp's slots. All threads of the kernel call it.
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
    constexpr int kMostSharedBytes = 48 * 1024 - sizeof(LineDecodingTable); // what every GPU gives
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): slotWords() gives at least three
    const int warps = std::clamp(kMostSharedBytes / warpBytes, 1, kMostWarps);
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
