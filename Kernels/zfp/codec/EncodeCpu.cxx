// Runs the block encoder on the CPU, on one vector of consecutive blocks at a time.
#include "zfp/codec/CodecKernels.h"
#include "zfp/codec/Verifier.h"
#include "zfp/guarantee/VerifyingEncoder.h"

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
    // This avoids a branch, which the CPU would mispredict for short blocks.
    const Word isFull = (used_ + count) / kBitsIn<Word>;
    *next_ = pending_ | bits << used_;
    pending_ = (funnelLeft(bits, 0, used_) & -isFull) | (*next_ & (isFull - 1));
    next_ += isFull;
    used_ = (used_ + count) & (kBitsIn<Word> - 1);
  }

  Word* next_;
  Word pending_ = 0;
  unsigned used_ = 0;
};

/// Owns the slots for a vector of blocks, and appends them to a stream and its directory.
template <class Kind>
class BlockWriter
{
public:
  VKERN_USING_BLOCK_LANES(Kind);

  BlockWriter(const zfp::Records& stream, const zfp::Parameters& parameters)
    : slotWords_(slotWords(parameters.mostBlockBits(scalarTypeOf<Scalar>()), N))
    , memory_(slotWords_ * kLanes)
    , stream_(static_cast<Word*>(stream.data))
    , directory_(stream)
  {
  }

  VKERN_INLINE Slots slots() { return { memory_.data(), slotWords_ }; }

  VKERN_INLINE void append(Narrow lengths, int count)
  {
    StreamWriter stream = stream_; // a copy stays in registers
    for (int lane = 0; lane < count; ++lane)
    {
      stream.append(slots()[lane], lengths[lane]);
    }
    stream_ = stream;
    directory_.addLanes(convert<Lanes<std::uint16_t, kLanes>>(lengths), count);
  }

  void finish()
  {
    stream_.flush();
    directory_.finish();
  }

private:
  int slotWords_;
  std::vector<Word> memory_;
  StreamWriter stream_;
  zfp::RecordWriter directory_;
};

template <class Kind>
void encodeBlocks(const View& view, const zfp::Coding& coding, const zfp::Records& stream)
{
  const zfp::Parameters parameters = coding.parameters;
  const auto guarantee = Kind::guaranteeOf(coding);
  BlockWriter<Kind> writer(stream, parameters);
  BlockWalk<Kind> walk(view);
  while (const int count = walk.nextCount())
  {
    typename BlockWalk<Kind>::Block values;
    walk.load(values);
    if constexpr (Kind::kTakesGuarantee)
    {
      if (guarantee.isActive)
      {
        Masking<Kind>::fill(values, guarantee);
      }
    }
    writer.append(BlockCodec<Kind>::encode(values, parameters, writer.slots()), count);
  }
  writer.finish();
}

template <class Kind>
void encodeAndVerifyBlocks(const View& view, const zfp::Coding& coding, const zfp::Records& stream,
  const zfp::Verification& verification)
{
  using Block = typename BlockWalk<Kind>::Block;
  const zfp::Parameters parameters = coding.parameters;
  const auto guarantee = Kind::guaranteeOf(coding);
  BlockWriter<Kind> writer(stream, parameters);
  Verifier<Kind> verifier(view, verification);
  BlockWalk<Kind> walk(view);
  while (const int count = walk.nextCount())
  {
    Block values;
    walk.load(values);
    VerifyingEncoder<Kind> encoder;
    writer.append(encoder.encode(values, parameters, guarantee, writer.slots()), count);
    const BlockBuffer<Kind> buffer{ values };
    const auto reload = [&](Block& original) { walk.reload(original); };
    verifier.mend(walk, count, encoder.verify(guarantee, buffer, reload), buffer, guarantee);
  }
  writer.finish();
  verifier.finish();
}

} // namespace

VKERN_TARGET_END

namespace vkern::zfp
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void encodeOn<target::kTarget>(const View& values, const Coding& coding, const Records& stream,
  const Verification& verification, void* /*workspace*/, gpu::Stream /*queue*/)
{
  visitBlockKind(values.type, coding.parameters,
    [&](auto kind)
    {
      using Kind = decltype(kind);
      if constexpr (Kind::kTakesGuarantee)
      {
        if (verifiesWhileEncoding(coding))
        {
          return target::encodeAndVerifyBlocks<Kind>(values, coding, stream, verification);
        }
      }
      target::encodeBlocks<Kind>(values, coding, stream);
    });
}

} // namespace vkern::zfp
