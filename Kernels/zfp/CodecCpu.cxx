// The CPU's loop around BlockCodec: a vector of consecutive blocks at a time.
#include "zfp/BlockAccess.h"
#include "zfp/BlockCodec.h"
#include "zfp/CodecKernels.h"

VKERN_TARGET_BEGIN

namespace
{

namespace simd = hwy::HWY_NAMESPACE;

/// Appends slots to a stream, bit to bit.
class StreamWriter
{
public:
  explicit StreamWriter(Word* stream)
    : next_(stream)
  {
  }

  VKERN_INLINE void append(const Word* slot, int count)
  {
    for (; count >= kBitsIn<Word>; count -= kBitsIn<Word>)
    {
      appendWord(*slot++, kBitsIn<Word>);
    }
    if (count > 0)
    {
      appendWord(*slot & lowMask<Word>(count), count);
    }
  }

  void flush()
  {
    if (used_ > 0)
    {
      *next_ = pending_;
    }
  }

private:
  VKERN_INLINE void appendWord(Word bits, int count)
  {
    pending_ |= bits << used_;
    if (used_ + count >= kBitsIn<Word>)
    {
      *next_++ = pending_;
      pending_ = funnelLeft(bits, 0, used_);
    }
    used_ = (used_ + count) & (kBitsIn<Word> - 1);
  }

  Word* next_;
  Word pending_ = 0;
  int used_ = 0;
};

/// Walks through a view's blocks in stream order, and moves them in and out of lanes.
template <class Scalar, int Dims>
class BlockWalk
{
public:
  using Codec = BlockCodec<Scalar, Dims>;
  using Access = BlockAccess<Scalar, Dims>;
  using Block = typename Codec::Values[Codec::N];
  static constexpr int kLanes = Codec::kLanes;

  explicit BlockWalk(const View& view)
    : view_(view)
    , blocks_(zfp::blocksOf(view.size))
    , left_(product(blocks_))
    , alignedRows_(hasAlignedRows<Scalar>(view))
  {
  }

  /// How many lanes the next load() or store() uses: zero at the end.
  int nextCount() const { return static_cast<int>(std::min<Index>(left_, kLanes)); }

  VKERN_INLINE void load(Block& values)
  {
    for (int lane = 0, count = nextCount(); lane < count; ++lane)
    {
      next().load(&rows_[0][lane], kLanes);
    }
    forEachVector(values,
      [](const Scalar* rows, Scalar* lanes)
      {
        simd::Vec<Tag> x, y, z, w;
        simd::LoadInterleaved4(Tag(), rows, x, y, z, w);
        simd::Store(x, Tag(), lanes);
        simd::Store(y, Tag(), lanes + kLanes);
        simd::Store(z, Tag(), lanes + 2 * kLanes);
        simd::Store(w, Tag(), lanes + 3 * kLanes);
      });
  }

  VKERN_INLINE void store(Block& values)
  {
    forEachVector(values,
      [](Scalar* rows, const Scalar* lanes)
      {
        simd::StoreInterleaved4(simd::Load(Tag(), lanes), simd::Load(Tag(), lanes + kLanes),
          simd::Load(Tag(), lanes + 2 * kLanes), simd::Load(Tag(), lanes + 3 * kLanes), Tag(), rows);
      });
    for (int lane = 0, count = nextCount(); lane < count; ++lane)
    {
      next().store(&rows_[0][lane], kLanes);
    }
  }

private:
  using Tag = simd::CappedTag<Scalar, kLanes>;

  VKERN_INLINE Access next()
  {
    const Access access(view_, position_, alignedRows_);
    --left_;
    for (int axis = 0; axis < Dims && ++position_[axis] == blocks_[axis]; ++axis)
    {
      position_[axis] = 0;
    }
    return access;
  }

  template <class Move>
  VKERN_INLINE void forEachVector(Block& values, Move move)
  {
    for (int row = 0; row < Access::kRows; ++row)
    {
      for (std::size_t lane = 0; lane < kLanes; lane += simd::Lanes(Tag()))
      {
        move(rows_[row][lane].values, reinterpret_cast<Scalar*>(&values[4 * row]) + lane);
      }
    }
  }

  alignas(64) Row<Scalar> rows_[Access::kRows][kLanes] = {};
  View view_;
  Index3 blocks_;
  Index3 position_{};
  Index left_;
  bool alignedRows_;
};

template <class Scalar, int Dims>
void encodeBlocks(const View& view, int blockBits, Word* stream)
{
  using Walk = BlockWalk<Scalar, Dims>;
  const int words = slotWords(blockBits, Walk::Codec::N);
  std::vector<Word> memory(words * Walk::kLanes);
  const Slots slots{ memory.data(), words };
  StreamWriter writer(stream);
  Walk walk(view);
  while (const int count = walk.nextCount())
  {
    typename Walk::Block values;
    walk.load(values);
    Walk::Codec::encode(values, blockBits, slots);
    for (int lane = 0; lane < count; ++lane)
    {
      writer.append(slots[lane], blockBits);
    }
  }
  writer.flush();
}

template <class Scalar, int Dims>
void decodeBlocks(const Word* stream, Index bit, int blockBits, const View& view)
{
  using Walk = BlockWalk<Scalar, Dims>;
  const int words = slotWords(blockBits, Walk::Codec::N);
  std::vector<Word> memory(words * Walk::kLanes);
  const Slots slots{ memory.data(), words };
  Walk walk(view);
  while (const int count = walk.nextCount())
  {
    for (int lane = 0; lane < count; ++lane, bit += blockBits)
    {
      fillSlot(slots[lane], stream, bit, blockBits);
    }
    typename Walk::Block values;
    Walk::Codec::decode(slots, blockBits, values);
    walk.store(values);
  }
}

} // namespace

VKERN_TARGET_END

namespace vkern::zfp
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void encodeOn<target::kTarget>(
  const View& values, const Parameters& parameters, StreamWord* stream, gpu::Stream /*queue*/)
{
  visitBlockKind(values.type, parameters.dims,
    [&](auto zero, auto dims)
    { target::encodeBlocks<decltype(zero), dims>(values, parameters.blockBits, stream); });
}

template <>
void decodeOn<target::kTarget>(const StreamWord* stream, Index firstBit,
  const Parameters& parameters, const View& values, gpu::Stream /*queue*/)
{
  visitBlockKind(values.type, parameters.dims,
    [&](auto zero, auto dims)
    { target::decodeBlocks<decltype(zero), dims>(stream, firstBit, parameters.blockBits, values); });
}

} // namespace vkern::zfp
