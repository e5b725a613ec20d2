// The GPU's loops around the block decoder.
#include "zfp/BlockGrid.cuh"
#include "zfp/Packing.cuh"
#include "zfp/Patch.h"
#include "zfp/RecordWalk.h"

VKERN_TARGET_BEGIN

namespace
{

/// A block's values in its spent slot, where patches can index them as registers cannot be.
template <class Kind>
struct Stash
{
  using Scalar = typename Kind::Scalar;
  static constexpr int kWords = sizeof(Scalar) / sizeof(Word);
  static constexpr int kBits = Kind::kValues * kWords * kBitsIn<Word>;

  VKERN_INLINE Scalar get(int place) const
  {
    Words<kWords> words;
    storeWords<kWords>(slot + place * kWords * kSlotPitch, words.words);
    return bitCast<Scalar>(words);
  }

  VKERN_INLINE void set(int place, Scalar value) const
  {
    loadWords<kWords>(bitCast<Words<kWords>>(value).words, slot + place * kWords * kSlotPitch);
  }

  VKERN_INLINE void getAll(Scalar (&values)[Kind::kValues]) const
  {
    VKERN_UNROLL
    for (int place = 0; place < Kind::kValues; ++place)
    {
      values[place] = get(place);
    }
  }

  VKERN_INLINE void setAll(const Scalar (&values)[Kind::kValues]) const
  {
    VKERN_UNROLL
    for (int place = 0; place < Kind::kValues; ++place)
    {
      set(place, values[place]);
    }
  }

  Word* slot;
};

/// The calling thread's record. The whole warp calls it.
VKERN_INLINE zfp::Extent locate(const zfp::Records& records, Index group, int count)
{
  const unsigned length =
    threadIdx.x < count ? records.lengths[group * kWarpSize + threadIdx.x] : 0;
  unsigned total = 0;
  return { records.starts[group] + sumBefore(length, total), static_cast<int>(length) };
}

/// Puts the calling thread's block in its slot, and tells where in it. The whole warp calls it.
template <class Kind>
VKERN_INLINE zfp::Extent fetchBlock(const BlockGrid<Kind>& grid, Index group, int count, Word* slot)
{
  const auto* stream = static_cast<const Word*>(grid.stream.data);
  if (grid.isFixedRate())
  {
    if (threadIdx.x < count)
    {
      loadSlot(stream + group * grid.layout.blockBits, threadIdx.x * grid.layout.blockBits,
        grid.layout, slot);
    }
    return { 0, grid.layout.blockBits };
  }
  // Whole vectors as they lie: the decoder can start anywhere.
  const auto [start, length] = locate(grid.stream, group, count);
  const int skipped = start % zfp::kStreamAlignmentBits;
  const int end = skipped + length;
  if (threadIdx.x < count)
  {
    loadAligned<4>(
      stream + (start - skipped) / kBitsIn<Word>, roundUp(end, zfp::kStreamAlignmentBits), slot);
    slot[end / kBitsIn<Word> * kSlotPitch] &= lowMask<Word>(end % kBitsIn<Word>);
  }
  return { static_cast<std::uint64_t>(skipped), length };
}

template <class Kind>
VKERN_INLINE void decodeBlock(const BlockGrid<Kind>& grid, Word* slot, zfp::Extent bits,
  typename Kind::Scalar (&values)[Kind::kValues])
{
  const auto first = static_cast<unsigned>(bits.start);
  clearSpareWords<Kind::kValues>(slot, first + bits.length);
  BlockCodec<Kind>::decode({ slot, 0 }, first, first + bits.length, grid.parameters, values);
  if constexpr (Kind::kTakesGuard)
  {
    Masking<Kind>::settleAll(values, grid.guard);
  }
}

template <class Kind, bool HasPatches>
VKERN_BLOCK_KERNEL(Kind, 0)
decodeKernel(const __grid_constant__ BlockGrid<Kind> grid, const zfp::Records patches)
{
  grid.template forEachGroup<typename PlaneDecoder<Kind::kValues>::Table>(
    [&](Index group, int count, Word* slots)
    {
      const Stash<Kind> stash{ slots + threadIdx.x };
      const zfp::Extent patch = HasPatches ? locate(patches, group, count) : zfp::Extent{};
      const zfp::Extent bits = fetchBlock(grid, group, count, stash.slot);
      if (threadIdx.x >= count)
      {
        return;
      }
      const auto* entries = static_cast<const std::uint8_t*>(patches.data) + patch.start;
      if (patch.length > 0)
      {
        asm volatile("prefetch.global.L1 [%0];" ::"l"(entries));
      }
      typename Kind::Scalar values[Kind::kValues];
      decodeBlock(grid, stash.slot, bits, values);
      if constexpr (HasPatches)
      {
        if (patch.length > 0)
        {
          stash.setAll(values);
          Patch<Kind>::apply(entries, patch.length, grid.guard, stash);
          stash.getAll(values);
        }
      }
      grid.values.store(group * kWarpSize + threadIdx.x, values);
    });
}

/// Appends the warp's patches wherever the others' end now. The whole warp calls it.
VKERN_INLINE void storePatches(const std::uint8_t* patch, unsigned length,
  const zfp::Records& patches, Index group, Index groups)
{
  unsigned total = 0;
  const unsigned before = sumBefore(length, total);
  unsigned long long start = 0;
  if (threadIdx.x == 0)
  {
    start = total > 0
      ? atomicAdd(reinterpret_cast<unsigned long long*>(patches.starts + groups), total)
      : 0;
    patches.starts[group] = start;
  }
  auto* to = static_cast<std::uint8_t*>(patches.data) + __shfl_sync(kWholeWarp, start, 0) + before;
  VKERN_ROLLED
  for (unsigned byte = 0; byte < length; ++byte)
  {
    to[byte] = patch[byte];
  }
}

template <class Kind>
VKERN_BLOCK_KERNEL(Kind, 1)
verifyKernel(const __grid_constant__ BlockGrid<Kind> grid, const BlockView<Kind> exact,
  const BlockView<Kind> decoded, const zfp::Records patches)
{
  grid.template forEachGroup<typename PlaneDecoder<Kind::kValues>::Table>(
    [&](Index group, int count, Word* slots)
    {
      const Index block = group * kWarpSize + threadIdx.x;
      const Stash<Kind> stash{ slots + threadIdx.x };
      const zfp::Extent bits = fetchBlock(grid, group, count, stash.slot);
      std::uint8_t patch[Patch<Kind>::kMostBytes];
      unsigned patchLength = 0;
      if (threadIdx.x < count)
      {
        typename Kind::Scalar values[Kind::kValues];
        decodeBlock(grid, stash.slot, bits, values);
        stash.setAll(values);
        asm volatile("" ::
            : "memory"); // makes the compiler read the stash, and so free the registers
        grid.values.load(block, values);
        if (const auto wrong = Masking<Kind>::findWrong(values, stash, grid.guard).inLane(0))
        {
          patchLength =
            Patch<Kind>::write(wrong, grid.values[block], exact[block], grid.guard, stash, patch);
        }
        patches.lengths[block] = patchLength;
        if (decoded.hasData())
        {
          stash.getAll(values);
          decoded.store(block, values);
        }
      }
      storePatches(patch, patchLength, patches, group, ceilDiv(grid.blockCount, kWarpSize));
    });
}

} // namespace

VKERN_TARGET_END

namespace vkern::zfp
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void decodeOn<Target::Gpu>(const Records& stream, const Records& patches, const Coding& coding,
  const View& values, gpu::Stream queue)
{
  visitBlockKind(values.type, coding.parameters,
    [&](auto kind)
    {
      using Kind = decltype(kind);
      const auto kernel = patches.data ? target::decodeKernel<Kind, Kind::kTakesGuard>
                                       : target::decodeKernel<Kind, false>;
      target::BlockGrid<Kind>(values, coding, stream, patches.data ? target::Stash<Kind>::kBits : 0)
        .launch(kernel, queue, patches);
    });
}

template <>
void verifyOn<Target::Gpu>(const Verification& views, const Coding& coding, const Records& stream,
  const Records& patches, gpu::Stream queue)
{
  const Index groups = ceilDiv(product(blocksOf(views.values.size)), kGroupBlocks);
  cudaMemsetAsync(
    patches.starts + groups, 0, sizeof(*patches.starts), queue); // the launch checks it
  visitBlockKind(views.values.type, coding.parameters,
    [&](auto kind)
    {
      using Kind = decltype(kind);
      if constexpr (Kind::kTakesGuard)
      {
        target::BlockGrid<Kind>(views.values, coding, stream, target::Stash<Kind>::kBits)
          .launch(target::verifyKernel<Kind>, queue, target::BlockView<Kind>(views.exact),
            target::BlockView<Kind>(views.decoded), patches);
      }
    });
}

} // namespace vkern::zfp
