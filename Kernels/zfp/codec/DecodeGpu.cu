// Runs the block decoder on the GPU.
#include "zfp/codec/RecordWalk.h"
#include "zfp/codec/Verifier.cuh"

VKERN_TARGET_BEGIN

namespace
{

/// Holds the directory's entry for the calling thread's record, if there is one. Loading the entry
/// is separate from using it, so that a thread can wait for two directories at once.
class Entry
{
public:
  VKERN_INLINE Entry(const zfp::Records& records, Index group, int count)
    : groupStart_(records.starts ? records.starts[group] : 0)
    , length_(records.starts && threadIdx.x < count
          ? records.lengths[group * kWarpSize + threadIdx.x]
          : 0)
  {
  }

  /// Returns where the record lies. The whole warp must call this.
  VKERN_INLINE zfp::Extent locate() const
  {
    unsigned total = 0;
    return { groupStart_ + exclusiveScan(length_, total), static_cast<int>(length_) };
  }

private:
  std::uint64_t groupStart_;
  unsigned length_;
};

/// Copies the calling thread's block into its slot, and returns where in the slot it lies. The
/// whole warp must call this.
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
  // Aligned vectors are copied without a shift, because the decoder can start at any bit.
  const auto [start, length] = Entry(grid.stream, group, count).locate();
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
  if constexpr (Kind::kTakesGuarantee)
  {
    Masking<Kind>::settleAll(values, grid.guarantee);
  }
}

template <class Kind, bool HasPatches>
VKERN_BLOCK_KERNEL(Kind, HasPatches ? kFewerWithPatches<Kind> : 0)
decodeKernel(const __grid_constant__ BlockGrid<Kind> grid, const zfp::Records patches)
{
  grid.template forEachGroup<typename PlaneDecoder<Kind::kValues>::Table>(
    [&](Index group, int count, Word* slots)
    {
      const Entry entry(HasPatches ? patches : zfp::Records{}, group, count);
      const zfp::Extent bits = fetchBlock(grid, group, count, slots + threadIdx.x);
      const zfp::Extent patch = HasPatches ? entry.locate() : zfp::Extent{};
      const auto* entries = static_cast<const std::uint8_t*>(patches.data) + patch.start;
      if (patch.length > 0)
      {
        asm volatile("prefetch.global.L1 [%0];" ::"l"(entries));
      }
      typename Kind::Scalar values[Kind::kValues];
      if (threadIdx.x < count)
      {
        decodeBlock(grid, slots + threadIdx.x, bits, values);
      }
      if constexpr (HasPatches)
      {
        const BlockBuffer<Kind> buffer(slots);
        if (patch.length > 0)
        {
          buffer.setAll(values);
          Patch<Kind>::apply(entries, patch.length, grid.guarantee, buffer);
          buffer.getAll(values);
        }
      }
      if (threadIdx.x < count)
      {
        grid.values.store(group * kWarpSize + threadIdx.x, values);
      }
    });
}

template <class Kind>
VKERN_BLOCK_KERNEL(Kind, 1)
verifyKernel(
  const __grid_constant__ BlockGrid<Kind> grid, const __grid_constant__ Verifier<Kind> verifier)
{
  grid.template forEachGroup<typename PlaneDecoder<Kind::kValues>::Table>(
    [&](Index group, int count, Word* slots)
    {
      const zfp::Extent bits = fetchBlock(grid, group, count, slots + threadIdx.x);
      typename Kind::Scalar values[Kind::kValues] = {};
      if (threadIdx.x < count)
      {
        decodeBlock(grid, slots + threadIdx.x, bits, values);
      }
      const BlockBuffer<Kind> buffer(slots);
      buffer.setAll(values);
      grid.values.load(grid.blockIn(group, count), values);
      verifier.mend(grid, group, count,
        Violations<Kind>::find(
          values, Masking<Kind>::find(values, grid.guarantee), buffer, grid.guarantee),
        buffer);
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
      const auto kernel = patches.data ? target::decodeKernel<Kind, Kind::kTakesGuarantee>
                                       : target::decodeKernel<Kind, false>;
      target::BlockGrid<Kind>(
        values, coding, stream, patches.data ? target::BlockBuffer<Kind>::kWarpBytes : 0)
        .launch(kernel, queue, patches);
    });
}

template <>
void verifyOn<Target::Gpu>(const View& values, const Coding& coding, const Records& stream,
  const Verification& verification, gpu::Stream queue)
{
  visitBlockKind(values.type, coding.parameters,
    [&](auto kind)
    {
      using Kind = decltype(kind);
      if constexpr (Kind::kTakesGuarantee)
      {
        target::BlockGrid<Kind>(values, coding, stream, target::BlockBuffer<Kind>::kWarpBytes)
          .launch(
            target::verifyKernel<Kind>, queue, target::Verifier<Kind>(values, verification, queue));
      }
    });
}

} // namespace vkern::zfp
