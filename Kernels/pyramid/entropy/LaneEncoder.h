// Turns the symbols of a lane into its stream, from the last run to the first. As it is decoded, a
// run is its header, its literals and its residuals.
#pragma once

#include "pyramid/entropy/Lane.h"
#include "pyramid/entropy/Runs.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

template <class Real>
class LaneEncoder
{
public:
  VKERN_INLINE LaneEncoder(const Lane<Real>& lane, std::uint8_t* stream)
    : lane_(lane)
    , encoder_(stream)
  {
  }

  /// Also fills in the lane's entry, and restores its literals in the job's decoded values.
  VKERN_INLINE void encode()
  {
    RunHeader later;
    VKERN_ROLLED
    for (int run = kRuns - 1; run >= -1; --run)
    {
      // A header is coded against the run before it, and so waits until that has been read.
      RunHeader header{ run < 0 ? 0 : lane_.slots.maskOf(run) };
      if (header.slots == 0 && run >= 0)
      {
        continue;
      }
      RunSymbols<Real> symbols(lane_, larger(run, 0));
      if (run >= 0)
      {
        symbols.load();
        describe(run, header, symbols);
      }
      if (later.slots != 0)
      {
        putHeader(encoder_, later, header);
      }
      later = header;
      putResiduals(run, header, symbols);
      const int code = header.literals != 0 ? putLiterals(run, header.literals) : 0;
      if (run >= 0)
      {
        noteContent(header, code);
      }
    }
    lane_.entry.bytes = encoder_.finish();
    lane_.entry.content = content_ == kUnknown ? LaneEntry::kAllZero : content_;
  }

private:
  using Int = typename Lane<Real>::Int;
  using Codes = Symbols<Real>;

  static constexpr int kUnknown = LaneEntry::kVaried - 1;

  struct Literal
  {
    int code;
    std::uint64_t bits;
  };

  /// Returns the sum and the largest of the magnitudes of all slots.
  VKERN_INLINE std::pair<Int, Int> measure(
    [[maybe_unused]] int run, [[maybe_unused]] const RunSymbols<Real>& symbols) const
  {
#ifdef __CUDACC__
    return symbols.magnitudes();
#else
    return { lane_.space.sums[run][lane_.number], lane_.space.largest[run][lane_.number] };
#endif
  }

  /// Completes a run's header.
  VKERN_INLINE void describe(int run, RunHeader& header, const RunSymbols<Real>& symbols) const
  {
    const std::pair<Int, Int> ofAll = measure(run, symbols);
    Int sum = ofAll.first;
    Int largest = ofAll.second;
    std::uint32_t nonzero = 0;
    if (header.slots != ~0U || largest > Codes::kLargest || isDominated(sum, largest))
    {
      sum = largest = 0;
      VKERN_UNROLL_ON_GPU(8)
      for (int slot = 0; slot < kRunLength; ++slot)
      {
        const Int stored = std::abs(Int{ lane_.symbolAt(run, slot) });
        const Int size = (header.slots >> slot & 1) != 0 ? stored : 0;
        const bool isLiteral = size > Codes::kLargest;
        header.literals |= std::uint32_t{ isLiteral } << slot;
        nonzero |= std::uint32_t{ size != 0 } << slot;
        sum += isLiteral ? 0 : size;
        largest = larger<Int>(largest, isLiteral ? 0 : size);
      }
      nonzero &= ~header.literals;
    }
    const int count = countBits(header.slots & ~header.literals);
    const int few = countBits(nonzero);
    const bool isSparse = isDominated(sum, largest) && 2 * few <= count && sum > 2 * few + 1;
    header.nonzero = isSparse ? nonzero : 0;
    header.residuals = RunClass::of(sum, largest, isSparse ? few : count);
  }

  /// Only a run with a residual this large is worth testing for being sparse.
  static VKERN_INLINE bool isDominated(Int sum, Int largest)
  {
    return largest >= 4 && 6 * largest >= sum;
  }

  VKERN_INLINE void putResiduals(int run, const RunHeader& header, const RunSymbols<Real>& symbols)
  {
    if (header.residuals.size == 0)
    {
      return;
    }
    const AnsEncoder::Table& table =
      AnsEncoder::tableAt(header.residuals.residualTable(lane_.hasLabels));
    const int shift = header.residuals.shift();
    std::uint32_t coded = header.written();
    if (coded == ~0U && sizeof(Int) == 4)
    {
      VKERN_UNROLL
      for (int slot = kRunLength - 1; slot >= 0; --slot)
      {
        encoder_.putResidual(table, shift, symbols.get(slot));
        if (slot % kResidualsPerWindow == 0)
        {
          encoder_.flushWindow();
        }
        if (slot % kResidualsPerDrain == 0)
        {
          encoder_.drain();
        }
      }
      return;
    }
    for (; coded != 0; coded ^= 1U << highestOne(coded))
    {
      const Int residual = lane_.symbolAt(run, highestOne(coded));
      encoder_.putResidual(table, shift, residual - (header.nonzero != 0 && residual > 0));
      encoder_.flush();
    }
  }

  VKERN_INLINE Literal literalAt(int run, int slot) const
  {
    const Job& job = lane_.chunk.job;
    if (lane_.symbolAt(run, slot) == Codes::kZero)
    {
      return { job.literals.zeroCode(), 0 };
    }
    const Index3 position = lane_.positionOf(run, slot);
    const std::uint64_t bits = job.literals.load(job.exact, position);
    lane_.chunk.restore(position, bits);
    return { job.literals.codeOf(bits), bits };
  }

  VKERN_INLINE void put(const Literal& literal)
  {
    const Literals& literals = lane_.chunk.job.literals;
    encoder_.putRaw(literal.bits, literal.code == literals.rawCode() ? 8 * literals.valueBytes : 0);
    encoder_.putSmall(literal.code);
  }

  /// Writes one literal if all are equal, and else each. Returns the code that comes first.
  VKERN_INLINE int putLiterals(int run, std::uint32_t mask)
  {
    Literal last{};
    int equal = 0; // how many literals from the end are all the same
    bool areMixed = false;
    for (; mask != 0; mask ^= 1U << highestOne(mask))
    {
      const Literal literal = literalAt(run, highestOne(mask));
      areMixed |= equal > 0 && (literal.code != last.code || literal.bits != last.bits);
      for (; areMixed && equal > 0; --equal)
      {
        put(last);
      }
      last = literal;
      ++equal;
    }
    put(last);
    if (areMixed)
    {
      last.code = lane_.chunk.job.literals.mixedCode();
      encoder_.putSmall(last.code);
    }
    return last.code;
  }

  VKERN_INLINE void noteContent(const RunHeader& header, int code)
  {
    const Literals& literals = lane_.chunk.job.literals;
    const bool isOneCode =
      header.literals == header.slots && code != literals.rawCode() && code != literals.mixedCode();
    const bool isZero = header.literals == 0 && header.residuals.size == 0;
    const int own = isOneCode ? code + 1 : isZero ? LaneEntry::kAllZero : LaneEntry::kVaried;
    content_ = content_ == kUnknown || content_ == own ? own : LaneEntry::kVaried;
  }

  const Lane<Real>& lane_;
  AnsEncoder encoder_;
  int content_ = kUnknown;
};

/// Makes the symbols of a lane of the halvings.
template <class Real>
VKERN_INLINE void encodeHalvings(const Lane<Real>& lane)
{
  lane.forEachHalving([](auto& symbol, int own, int before) { symbol = own - before; });
}

} // namespace pyramid

VKERN_TARGET_END
