// What the GPU's block kernels share. A thread codes one block with all its values in registers,
// and a warp codes one group.
#pragma once

#include "zfp/BlockAccess.h"
#include "zfp/BlockCodec.h"
#include "zfp/CodecKernels.h"
#include "zfp/WarpStream.cuh"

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
    , alignedRows_(hasAlignedRows<Scalar>(view))
  {
  }

  VKERN_INLINE bool hasData() const { return view_.data != nullptr; }

  VKERN_INLINE BlockAccess<Scalar, Kind::kDims> operator[](Index block) const
  {
    return { view_, unflatten<Kind::kDims>(block, blocks_), alignedRows_ };
  }

  VKERN_INLINE void load(Index block, Scalar (&values)[N]) const
  {
    Row<Scalar> rows[N / 4];
    (*this)[block].load(rows, 1);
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
      rows[i / 4].values[i % 4] = values[i];
    }
    (*this)[block].store(rows, 1);
  }

private:
  View view_;
  Index3 blocks_;
  bool alignedRows_;
};

/// The one argument that every block kernel has.
template <class Kind>
struct BlockGrid
{
  /// Small blocks take several rounds per thread, which spreads the cost of starting one.
  static constexpr int kRounds = 64 / Kind::kValues;

  /// Slots get room for a block, and for `spareBits` if that is more.
  BlockGrid(const View& view, const zfp::Coding& coding, const zfp::Records& records, int spareBits)
    : values(view)
    , blockCount(product(zfp::blocksOf(view.size)))
    , parameters(coding.parameters)
    , guard(Kind::guardOf(coding))
    , stream(records)
    , layout(records.data, parameters.mostBlockBits(view.type))
    , wordsPerSlot(
        std::max(slotWords(layout.blockBits + (records.starts ? zfp::kStreamAlignmentBits : 0),
                   Kind::kValues),
          wordsFor(spareBits)))
  {
  }

  VKERN_INLINE bool isFixedRate() const { return !Kind::kIsReversible && parameters.blockBits > 0; }

  /// Calls `code` with each group of the calling warp: its number, how many blocks it has, and the
  /// first of the warp's slots. All threads of the kernel call it.
  template <class Table, class Code>
  VKERN_INLINE void forEachGroup(Code code) const
  {
    extern __shared__ Word memory[];
    loadTable<Table>(threadIdx.y * kWarpSize + threadIdx.x, blockDim.y * kWarpSize);
    __syncthreads();
    Word* slots = memory + threadIdx.y * wordsPerSlot * kSlotPitch;
    Index group = (Index{ blockIdx.x } * blockDim.y + threadIdx.y) * kRounds;
    VKERN_ROLLED
    for (int round = 0; round < kRounds && group * kWarpSize < blockCount; ++round, ++group)
    {
      code(group, static_cast<int>(min(blockCount - group * kWarpSize, Index{ kWarpSize })), slots);
    }
  }

  template <class Kernel, class... Arguments>
  void launch(Kernel kernel, gpu::Stream queue, Arguments... arguments) const
  {
    constexpr int kMostSharedBytes = 48 * 1024 - sizeof(LineDecodingTable); // what every GPU gives
    const int warpBytes = wordsPerSlot * kSlotPitch * static_cast<int>(sizeof(Word));
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): slotWords() gives at least three
    const int warps = std::clamp(kMostSharedBytes / warpBytes, 1, kMostWarps);
    const auto grid = static_cast<unsigned>(ceilDiv(blockCount, warps * kWarpSize * kRounds));
    kernel<<<grid, dim3(kWarpSize, warps), warps * warpBytes, queue>>>(*this, arguments...);
    gpu::checkLaunch("launching a ZFP kernel");
  }

  BlockView<Kind> values;
  Index blockCount;
  zfp::Parameters parameters;
  zfp::TypedGuard<typename Kind::Scalar> guard;
  zfp::Records stream;
  StreamLayout layout;
  int wordsPerSlot;
};

VKERN_TARGET_END
