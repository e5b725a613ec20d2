// Runs the block decoder on the CPU, on one vector of consecutive blocks at a time.
#include "zfp/block/BlockCodec.h"
#include "zfp/codec/CodecKernels.h"
#include "zfp/codec/Verifier.h"

VKERN_TARGET_BEGIN

namespace
{

/// Decodes a stream's blocks, and keeps their values where patches can reach them.
template <class Kind>
class BlockReader
{
public:
  VKERN_USING_BLOCK_LANES(Kind);

  BlockReader(const zfp::Records& stream, const zfp::Coding& coding)
    : guarantee(Kind::guaranteeOf(coding))
    , parameters_(coding.parameters)
    , stream_(static_cast<const Word*>(stream.data))
    , directory_(stream, parameters_.blockBits)
    , slotWords_(slotWords(parameters_.mostBlockBits(scalarTypeOf<Scalar>()), N))
    , memory_(slotWords_ * kLanes)
  {
  }

  /// Decodes the next `count` blocks. It is not inlined, because both loops below use it.
  __attribute__((noinline)) void readNext(int count)
  {
    const Slots slots{ memory_.data(), slotWords_ };
    Narrow lengths{};
    for (int lane = 0; lane < count; ++lane)
    {
      const auto [start, length] = directory_.next();
      __builtin_prefetch(stream_ + (start + kLanes * length) / kBitsIn<Word>);
      fillSlot(slots[lane], stream_, start, length);
      clearSpareWords<N>(slots[lane], length);
      setLane(lengths, lane, length);
    }
    BlockCodec<Kind>::decode(slots, Narrow{}, lengths, parameters_, values);
    if constexpr (Kind::kTakesGuarantee)
    {
      Masking<Kind>::settleAll(values, guarantee);
    }
  }

  Values values[N];
  const zfp::TypedGuarantee<Scalar> guarantee;

private:
  zfp::Parameters parameters_;
  const Word* stream_;
  zfp::RecordReader directory_;
  int slotWords_;
  std::vector<Word> memory_;
};

template <class Kind>
void decodeBlocks(const zfp::Records& stream, const zfp::Records& patches,
  const zfp::Coding& coding, const View& view)
{
  BlockReader<Kind> reader(stream, coding);
  zfp::RecordReader directory(patches, 0);
  BlockWalk<Kind> walk(view);
  while (const int count = walk.nextCount())
  {
    reader.readNext(count);
    if constexpr (Kind::kTakesGuarantee)
    {
      for (int lane = 0; patches.data && lane < count; ++lane)
      {
        const auto [start, length] = directory.next();
        Patch<Kind>::apply(static_cast<const std::uint8_t*>(patches.data) + start, length,
          reader.guarantee, BlockBuffer<Kind>{ reader.values }.inLane(lane));
      }
    }
    walk.store(reader.values);
  }
}

template <class Kind>
void verifyBlocks(const View& view, const zfp::Coding& coding, const zfp::Records& stream,
  const zfp::Verification& verification)
{
  BlockReader<Kind> reader(stream, coding);
  const BlockBuffer<Kind> buffer{ reader.values };
  Verifier<Kind> verifier(view, verification);
  BlockWalk<Kind> walk(view);
  while (const int count = walk.nextCount())
  {
    reader.readNext(count);
    typename BlockWalk<Kind>::Block values;
    walk.load(values);
    const ValueMask<Kind> masked = Masking<Kind>::find(values, reader.guarantee);
    verifier.mend(walk, count, Violations<Kind>::find(values, masked, buffer, reader.guarantee),
      buffer, reader.guarantee);
  }
  verifier.finish();
}

} // namespace

VKERN_TARGET_END

namespace vkern::zfp
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void decodeOn<target::kTarget>(const Records& stream, const Records& patches, const Coding& coding,
  const View& values, gpu::Stream /*queue*/)
{
  visitBlockKind(values.type, coding.parameters,
    [&](auto kind) { target::decodeBlocks<decltype(kind)>(stream, patches, coding, values); });
}

template <>
void verifyOn<target::kTarget>(const View& values, const Coding& coding, const Records& stream,
  const Verification& verification, gpu::Stream /*queue*/)
{
  visitBlockKind(values.type, coding.parameters,
    [&](auto kind)
    {
      if constexpr (decltype(kind)::kTakesGuarantee)
      {
        target::verifyBlocks<decltype(kind)>(values, coding, stream, verification);
      }
    });
}

} // namespace vkern::zfp
