// The CPU's loop around the block encoder: a vector of consecutive blocks at a time.
#include "zfp/BlockCodec.h"
#include "zfp/BlockWalk.h"
#include "zfp/CodecKernels.h"
#include "zfp/Masking.h"
#include "zfp/RecordWalk.h"

VKERN_TARGET_BEGIN

namespace
{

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

template <class Kind>
void encodeBlocks(const View& view, const zfp::Coding& coding, const zfp::Records& stream)
{
  const zfp::Parameters parameters = coding.parameters;
  const auto guard = Kind::guardOf(coding);
  const int words = slotWords(parameters.mostBlockBits(view.type), Kind::kValues);
  std::vector<Word> memory(words * BlockWalk<Kind>::kLanes);
  const Slots slots{ memory.data(), words };
  StreamWriter writer(static_cast<Word*>(stream.data));
  zfp::RecordWriter directory(stream);
  BlockWalk<Kind> walk(view);
  while (const int count = walk.nextCount())
  {
    typename BlockWalk<Kind>::Block values;
    walk.load(values);
    if constexpr (Kind::kTakesGuard)
    {
      if (guard.isActive)
      {
        Masking<Kind>::fill(values, guard);
      }
    }
    const auto lengths = BlockCodec<Kind>::encode(values, parameters, slots);
    for (int lane = 0; lane < count; ++lane)
    {
      writer.append(slots[lane], lengths[lane]);
      directory.add(lengths[lane]);
    }
  }
  writer.flush();
  directory.finish();
}

} // namespace

VKERN_TARGET_END

namespace vkern::zfp
{

template <>
void encodeOn<VKERN_TARGET_NAMESPACE::kTarget>(const View& values, const Coding& coding,
  const Records& stream, void* /*workspace*/, gpu::Stream /*queue*/)
{
  visitBlockKind(values.type, coding.parameters, [&](auto kind)
    { VKERN_TARGET_NAMESPACE::encodeBlocks<decltype(kind)>(values, coding, stream); });
}

} // namespace vkern::zfp
