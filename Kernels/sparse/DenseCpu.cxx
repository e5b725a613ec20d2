#include "simd/Lanes.h"
#include "sparse/DenseKernels.h"

VKERN_TARGET_BEGIN

namespace
{

using namespace sparse;

/// A bit for each of 64 values that lies inside the selector's interval.
template <class Word>
VKERN_INLINE MaskWord bitsInside(const Word* values, const Selector& selector)
{
  MaskWord bits = 0;
  if constexpr (kTarget == Target::Baseline)
  {
    for (int x = 0; x < kWordBits; ++x)
    {
      bits |= MaskWord{ selector.isInside(values[x]) } << x;
    }
  }
  else
  {
    // The lanes' comparison is signed, so both sides are moved by half the range.
    namespace simd = hwy::HWY_NAMESPACE;
    using Signed = std::make_signed_t<Word>;
    constexpr auto kHalf = static_cast<Word>(Word{ 1 } << (8 * sizeof(Word) - 1));
    const simd::ScalableTag<Signed> tag;
    const auto flipped = simd::Set(tag, static_cast<Signed>(selector.flipped));
    const auto lowest = simd::Set(tag, static_cast<Signed>(selector.lowest ^ kHalf));
    const auto span = simd::Set(tag, static_cast<Signed>(selector.span ^ kHalf));
    VKERN_UNROLL
    for (int x = 0; x < kWordBits; x += kWidth<Word>)
    {
      const auto raw = simd::LoadU(tag, reinterpret_cast<const Signed*>(values + x));
      const auto ordered = simd::Xor(raw, simd::And(simd::BroadcastSignBit(raw), flipped));
      MaskWord outside = 0;
      simd::StoreMaskBits(
        tag, simd::Gt(simd::Sub(ordered, lowest), span), reinterpret_cast<std::uint8_t*>(&outside));
      // From the top, as GCC 12 can leave rubbish above a mask that it spills.
      bits = bits >> (kWidth<Word> - 1) >> 1 | outside << (kWordBits - kWidth<Word>);
    }
    bits = ~bits;
  }
  return bits;
}

/// Reads the rows in memory order, 64 voxels at a time, and deals their bits out to the blocks.
template <class Word>
void mark(const MarkJob& job)
{
  constexpr int kPrefetchBytes = 2048;
  constexpr int kChunkBytes = kWordBits * sizeof(Word);
  const BlockLayout layout = job.layout;
  const Selector selector = job.selector;
  const View values = job.window.values;
  const int side = layout.side();
  const MaskWord inverted = selector.takesInside ? 0 : ~MaskWord{};
  const MaskWord wholeRow = (MaskWord{ 1 } << side) - 1;
  const Index leading = job.window.origin[0] & (side - 1);
  if (job.isFirst)
  {
    std::fill_n(job.masks, product(layout.blocks.size) * layout.words(), 0);
  }
  Word gathered[kWordBits] = {};
  for (Index line = 0; line < values.size[1] * values.size[2]; ++line)
  {
    const Index3 start{ -leading, line % values.size[1], line / values.size[1] };
    const Index3 voxel = plus(job.window.origin, start);
    const int bit = layout.bitOf(voxel);
    MaskWord* words = job.masks + layout.keyOf(voxel) * layout.words() + bit / kWordBits;
    const Word* row = values.at<Word>({ 0, start[1], start[2] });
    for (Index x = -leading; x < values.size[0]; x += kWordBits)
    {
      const int first = static_cast<int>(std::max<Index>(-x, 0));
      const int end = static_cast<int>(std::min<Index>(values.size[0] - x, kWordBits));
      const bool isInPlace = values.stride[0] == 1 && end - first == kWordBits;
      for (int lane = first; lane < end && !isInPlace; ++lane)
      {
        gathered[lane] = row[(x + lane) * values.stride[0]];
      }
      for (int byte = 0; byte < kChunkBytes && isInPlace; byte += 64)
      {
        __builtin_prefetch(reinterpret_cast<const char*>(row + x) + kPrefetchBytes + byte);
      }
      MaskWord bits = bitsInside(isInPlace ? row + x : gathered, selector) ^ inverted;
      bits &= ~MaskWord{} >> (kWordBits - end) & ~MaskWord{} << first;
      for (Index block = (x + leading) >> layout.shift; bits != 0; bits >>= side, ++block)
      {
        words[block << layout.wordShift()] |= (bits & wholeRow) << bit % kWordBits;
      }
    }
  }
}

template <class Word>
constexpr bool kPacksRuns = kTarget != Target::Baseline && sizeof(Word) >= 4;

/// The rows of a block lie far apart, and the CPU does not foresee them.
template <class Word>
VKERN_INLINE void prefetchBlock(const MoveJob& job, Index block, const Index* steps)
{
  const BlockLayout& layout = job.topology.layout;
  const View& window = job.window.values;
  const Word* corner =
    static_cast<Word*>(window.data) + job.window.offsetOf(job.topology.cornerOf(block));
  for (int word = 0; word < layout.words(); ++word)
  {
    const Word* first = corner + window.offsetOf(layout.stepTo(word * kWordBits));
    const bool isActive = job.topology.maskOf(block, word) != 0;
    for (int bit = 0; bit < kWordBits && isActive; bit += layout.side())
    {
      __builtin_prefetch(first + steps[bit], 0, 2);
    }
  }
}

/// Packs the active values of a word without a branch, `Run` neighbours at a time. It may write
/// that many values past the last.
template <int Run, class Word>
VKERN_INLINE void packRuns(const Word* dense, const Index* steps, MaskWord active, Word* packed)
{
  if constexpr (kPacksRuns<Word>)
  {
    namespace simd = hwy::HWY_NAMESPACE;
    constexpr int kLanes = std::min(Run, kWidth<Word>);
    const simd::FixedTag<Word, kLanes> tag;
    VKERN_UNROLL
    for (int bit = 0; bit < kWordBits; bit += kLanes)
    {
      const MaskWord bits = active >> bit & ((1U << kLanes) - 1);
      const auto mask = simd::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&bits));
      simd::StoreU(simd::Compress(simd::LoadU(tag, dense + steps[bit]), mask), tag, packed);
      packed += countBits(bits);
    }
  }
}

template <class Word, bool IsToDense>
void move(const MoveJob& job)
{
  constexpr int kRun = 4; // every block's rows are whole runs
  constexpr int kMaxMovedSingly = 4;
  constexpr int kBlocksAhead = 4;
  const TopologyView topology = job.topology;
  const BlockLayout layout = topology.layout;
  const View window = job.window.values;
  const Index stride = job.packed.stride[0];
  const bool isGapless = stride == 1 && window.stride[0] == 1;
  const auto moveRun = [](Word* dense, Word* packed, int count)
  { std::memcpy(IsToDense ? dense : packed, IsToDense ? packed : dense, count * sizeof(Word)); };
  const Word* end = job.packed.at<Word>({ job.packed.size[0], 0, 0 });
  Index steps[kWordBits];
  for (int bit = 0; bit < kWordBits; ++bit)
  {
    steps[bit] = window.offsetOf(layout.stepTo(bit));
  }

  for (Index block = 0; block < topology.blocks; ++block)
  {
    const Index3 corner = topology.cornerOf(block);
    const bool isInside = layout.liesIn(job.window.box(), corner);
    if (!IsToDense && block + kBlocksAhead < topology.blocks)
    {
      prefetchBlock<Word>(job, block + kBlocksAhead, steps);
    }
    Word* packed = job.packed.at<Word>({ topology.starts[block] - job.firstPlace, 0, 0 });
    for (int word = 0; word < layout.words(); ++word)
    {
      const MaskWord active = topology.maskOf(block, word);
      const int count = countBits(active);
      const MaskWord inside =
        isInside || count == 0 ? ~MaskWord{} : layout.bitsIn(job.window.box(), corner, word);
      Word* dense = static_cast<Word*>(window.data) +
        job.window.offsetOf(plus(corner, layout.stepTo(word * kWordBits)));
      if (isGapless && (active & inside) == ~MaskWord{})
      {
        VKERN_UNROLL
        for (int bit = 0; bit < kWordBits; bit += kRun)
        {
          moveRun(dense + steps[bit], packed + bit, kRun);
        }
      }
      else if (!IsToDense && kPacksRuns<Word> && isGapless && isInside && count > kMaxMovedSingly &&
        end - packed >= kWordBits + 2 * kRun)
      {
        layout.side() == kRun ? packRuns<kRun>(dense, steps, active, packed)
                              : packRuns<2 * kRun>(dense, steps, active, packed);
      }
      else
      {
        forEachBit(active & inside, [&](int bit)
          { moveRun(dense + steps[bit], packed + countBitsBelow(active, bit) * stride, 1); });
      }
      packed += count * stride;
    }
  }
}

template <class Word>
void fill(const View& values, Word bits)
{
  for (Index line = 0; line < values.size[1] * values.size[2]; ++line)
  {
    Word* row = values.at<Word>({ 0, line % values.size[1], line / values.size[1] });
    const Index stride = values.stride[0];
    const Index count = values.size[0];
    for (Index x = 0; x < count; ++x)
    {
      row[x * stride] = bits;
    }
  }
}

} // namespace

VKERN_TARGET_END

namespace vkern::sparse
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void markOn<target::kTarget>(const MarkJob& job, gpu::Stream /*queue*/)
{
  visitWord(job.window.values.type, [&](auto zero) { target::mark<decltype(zero)>(job); });
}

template <>
void moveOn<target::kTarget>(const MoveJob& job, gpu::Stream /*queue*/)
{
  visitWord(job.packed.type,
    [&](auto zero)
    {
      using Word = decltype(zero);
      job.isToDense ? target::move<Word, true>(job) : target::move<Word, false>(job);
    });
}

template <>
void fillOn<target::kTarget>(const View& values, std::uint64_t bits, gpu::Stream /*queue*/)
{
  visitWord(values.type, [&](auto zero) { target::fill<decltype(zero)>(values, bits); });
}

} // namespace vkern::sparse
