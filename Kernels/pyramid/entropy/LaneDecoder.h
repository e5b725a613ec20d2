// Turns the stream of a lane into its symbols. LaneEncoder.h is the reverse.
#pragma once

#include "pyramid/entropy/Lane.h"
#include "pyramid/entropy/Runs.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

template <class Real>
class LaneDecoder
{
public:
  /// If it `restores`, the decoder also writes the literals to the job's decoded values.
  VKERN_INLINE LaneDecoder(const Lane<Real>& lane, bool restores)
    : lane_(lane)
    , restores_(restores)
  {
  }

  /// Returns false if the stream is damaged.
  VKERN_INLINE bool decode()
  {
    const Job& job = lane_.chunk.job;
    const LaneEntry entry = lane_.entry;
    const bool hasBytes = entry.bytes > 0;
    const auto start = static_cast<int>(lane_.chunk.space.indexBytes + entry.offset);
    AnsDecoder decoder(job.coded.bytes + job.coded.extents[lane_.chunk.number].offset,
      hasBytes ? start + entry.bytes : kSmallestChunkBytes);
    RunHeader header;
    VKERN_ROLLED
    for (int run = 0; run < kRuns; ++run)
    {
      const std::uint32_t slots = lane_.slots.maskOf(run);
      if (slots != 0)
      {
        header = hasBytes ? takeHeader<Int>(decoder, slots, header)
                          : RunHeader{ slots, entry.content > 0 ? slots : 0 };
      }
      const bool isFull = slots == ~0U && header.nonzero == 0 && header.written() == ~0U;
      if (isFull && sizeof(Int) == 4)
      {
        takeFullRun(decoder, run, header.residuals);
      }
      else if (lane_.slots.hasRun(run))
      {
        takeAnyRun(
          decoder, run, slots != 0 ? header : RunHeader{}, hasBytes ? -1 : entry.content - 1);
      }
    }
    lane_.entry.hasLiterals = hasLiterals_;
    return isSound_ && (!hasBytes || decoder.endsAt(start));
  }

private:
  using Int = typename Lane<Real>::Int;
  using Codes = Symbols<Real>;

  VKERN_INLINE void takeFullRun(AnsDecoder& decoder, int run, const RunClass& residuals) const
  {
    const AnsDecoder::Table& table = AnsDecoder::tableAt(residuals.residualTable(lane_.hasLabels));
    const int shift = residuals.shift();
    RunSymbols<Real> symbols(lane_, run);
    VKERN_UNROLL
    for (int slot = 0; slot < kRunLength; ++slot)
    {
      if (slot % kResidualsPerFetch == 0)
      {
        decoder.fetch();
      }
      if (slot % kResidualsPerWindow == 0)
      {
        decoder.refillFetched();
      }
      symbols.set(slot, decoder.takeResidual<Int>(table, shift));
    }
  }

  /// `code` is that of the literals, or negative if the stream has it.
  VKERN_INLINE void takeAnyRun(AnsDecoder& decoder, int run, const RunHeader& header, int code)
  {
    if constexpr (kTarget == Target::Gpu) // The CPU clears the symbols of a whole group at once.
    {
      RunSymbols<Real> symbols(lane_, run);
      VKERN_UNROLL
      for (int slot = 0; slot < kRunLength; ++slot)
      {
        symbols.set(slot, 0);
      }
    }
    if (header.literals != 0)
    {
      takeLiterals(decoder, run, header.literals, code < 0 ? decoder.takeSmall() : code);
    }
    if (header.residuals.size > 0)
    {
      const AnsDecoder::Table& table =
        AnsDecoder::tableAt(header.residuals.residualTable(lane_.hasLabels));
      forEachBit(header.written(),
        [&](int slot)
        {
          decoder.refill();
          const Int residual = decoder.takeResidual<Int>(table, header.residuals.shift());
          lane_.symbolAt(run, slot) = residual + (header.nonzero != 0 && residual >= 0);
        });
    }
  }

  VKERN_INLINE void takeLiterals(AnsDecoder& decoder, int run, std::uint32_t mask, int code)
  {
    const Literals& literals = lane_.chunk.job.literals;
    const auto takeBits = [&]
    {
      isSound_ &= code < literals.codeCount() && !lane_.isOfHalvings;
      return code == literals.rawCode() ? decoder.takeRaw(8 * literals.valueBytes)
                                        : literals.bits[isSound_ ? code : 0];
    };
    const bool areMixed = code == literals.mixedCode();
    std::uint64_t bits = takeBits();
    forEachBit(mask,
      [&](int slot)
      {
        if (areMixed)
        {
          code = decoder.takeSmall();
          bits = takeBits();
        }
        const bool isZero = code == literals.zeroCode();
        lane_.symbolAt(run, slot) = isZero ? Codes::kZero : Codes::kLiteral;
        hasLiterals_ |= !isZero;
        if (restores_ && !isZero)
        {
          lane_.chunk.restore(lane_.positionOf(run, slot), bits);
        }
      });
  }

  const Lane<Real>& lane_;
  bool restores_;
  bool hasLiterals_ = false;
  bool isSound_ = true;
};

/// This runs before the levels are refined, and with `restores` again after that. The second time
/// only lanes with literals are decoded, which spares memory for the literals in between.
template <class Real>
VKERN_INLINE void decodeLane(const Chunk<Real>& chunk, int group, int number, bool restores)
{
  if (chunk.space.isDamaged || (restores && !chunk.space.group(group).lanes[number].hasLiterals))
  {
    return;
  }
  const Lane<Real> lane(chunk, group, number);
  if (!lane.isNeeded())
  {
    return;
  }
  if (!LaneDecoder<Real>(lane, restores).decode())
  {
    *chunk.job.coded.isDamaged = 1;
  }
  if (lane.isOfHalvings)
  {
    lane.forEachHalving([](auto symbol, std::uint8_t& own, int before)
      { own = std::clamp<std::int64_t>(before + symbol, 0, int{ kMaxHalvings }); });
  }
}

} // namespace pyramid

VKERN_TARGET_END
