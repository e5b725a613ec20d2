// Codes the header of a run: which slots hold literals, and which table serves the residuals.
#pragma once

#include "core/BitCount.h"
#include "pyramid/entropy/Ans.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

/// Describes the residuals of a run.
struct RunClass
{
  /// Runs above this size use its tables, and store one more raw bit for each size beyond it.
  static constexpr int kLargestUnshifted = 8;

  template <class Int>
  static constexpr int kLargest = sizeof(Int) == 8 ? 54 : 21;

  /// Takes the sum and the largest of the magnitudes of `count` residuals.
  template <class Int>
  static VKERN_INLINE RunClass of(Int sum, Int largest, int count)
  {
    if (sum == 0)
    {
      return {};
    }
    // The factor is near the square root of two, so the logarithm is rounded to nearest.
    const Int ofFullRun = count == kRunLength ? sum : sum * kRunLength / count;
    RunClass run{ highestOne(ofFullRun * 181) - 6 };
    run.isPeaky = (2 * largest + 1) >> run.shift() >= evenLimitOf(run.size);
    return run;
  }

  /// The folded and shifted residuals of a run that is not peaky are below this.
  static VKERN_INLINE int evenLimitOf(int size)
  {
    constexpr std::uint64_t kLimits = 0x18100c0604040404; // a byte for each size, from the right
    return static_cast<int>(kLimits >> 8 * std::clamp(size - 1, 0, 7) & 0xff);
  }

  VKERN_INLINE int shift() const { return larger(size - kLargestUnshifted, 0); }

  /// Among labels the residual one, which stands for the second choice, is far likelier than
  /// others.
  VKERN_INLINE int residualTable(bool hasLabels) const
  {
    return hasLabels && !isPeaky && size <= kTables - kFirstLabelTable
      ? kFirstLabelTable + size - 1
      : kFirstResidualTable + 2 * (smaller(size, kLargestUnshifted + 1) - 1) + isPeaky;
  }

  /// Is zero if all residuals are, and else one more than the binary logarithm of their sum.
  int size = 0;

  /// A few residuals are far larger than the rest.
  bool isPeaky = false;
};

struct RunHeader
{
  /// Returns a bit for each slot that has its residual in the stream.
  VKERN_INLINE std::uint32_t written() const
  {
    return nonzero != 0 ? nonzero : residuals.size == 0 ? 0 : slots & ~literals;
  }

  std::uint32_t slots = 0;    // a bit for each slot that lies in the chunk
  std::uint32_t literals = 0; // those of them that hold a literal

  /// A run with a few large residuals among zeros is sparse. It marks them here, and writes only
  /// them, the positive ones less one.
  std::uint32_t nonzero = 0;
  RunClass residuals{};
};

/// The tokens of a class table. From kNearClass on, pairs of tokens stand for seven likely sizes.
enum ClassToken : std::uint8_t
{
  kZeroClass,
  kFarClass,
  kLiteralsFollow,
  kSparseRun,
  kNearClass
};

/// The ways to store which slots hold literals. A row is eight slots.
enum MaskForm : std::uint8_t
{
  kNoLiterals,
  kAsRowBefore,
  kChangesFromRowBefore,
  kPlainMask
};

inline constexpr int kNearSizes = 7;
inline constexpr int kFarClassBits = 7;
inline constexpr int kNonzeroNibbleTable = kFirstNibbleTable + 2;

/// Says how a class is coded.
struct ClassContext
{
  static VKERN_INLINE ClassContext after(const RunHeader& before)
  {
    const auto [size, isPeaky] = before.residuals;
    return before.nonzero != 0
      ? ClassContext{ kFirstClassTable + 5, 1 }
      : ClassContext{ kFirstClassTable + (size == 0 ? 0 : 1 + 2 * (size > 4) + isPeaky),
          larger(size - kNearSizes / 2, 1) };
  }

  static VKERN_INLINE ClassContext ofSparseRun() { return { kFirstClassTable + 6, 7 }; }

  int table;
  int lowestNearSize;
};

VKERN_INLINE void putClass(AnsEncoder& encoder, const RunClass& run, const ClassContext& context)
{
  const int near = run.size - context.lowestNearSize;
  const bool isFar = run.size > 0 && (near < 0 || near >= kNearSizes);
  if (isFar)
  {
    encoder.putRaw(2 * run.size + run.isPeaky, kFarClassBits);
  }
  encoder.putToken(context.table,
    run.size == 0 ? kZeroClass
      : isFar     ? kFarClass
                  : kNearClass + 2 * near + run.isPeaky);
}

/// Writes `bits` four at a time, and leaves out those four that have none of the `slots`.
VKERN_INLINE void putNibbles(
  AnsEncoder& encoder, int table, std::uint32_t bits, std::uint32_t slots)
{
  VKERN_ROLLED
  for (int bit = 28; bit >= 0; bit -= 4)
  {
    if ((slots >> bit & 15) != 0)
    {
      encoder.putToken(table, static_cast<int>(bits >> bit & 15));
    }
  }
}

VKERN_INLINE void putMask(AnsEncoder& encoder, const RunHeader& run, const RunHeader& before)
{
  const std::uint32_t changes =
    (run.literals ^ (run.literals << 8 | before.literals >> 24)) & run.slots;
  const MaskForm form = run.literals == 0          ? kNoLiterals
    : changes == 0                                 ? kAsRowBefore
    : countBits(changes) < countBits(run.literals) ? kChangesFromRowBefore
                                                   : kPlainMask;
  if (form >= kChangesFromRowBefore)
  {
    putNibbles(encoder, kFirstNibbleTable + form - kChangesFromRowBefore,
      form == kPlainMask ? run.literals : changes, run.slots);
  }
  encoder.putToken(kMaskFormTable, form);
}

/// A header starts with the form of its mask if the run before has literals, and else with a class
/// token. A run that has only literals has no class, and counts as of size zero.
VKERN_INLINE void putHeader(AnsEncoder& encoder, const RunHeader& run, const RunHeader& before)
{
  const ClassContext context = ClassContext::after(before);
  if (run.literals != run.slots)
  {
    putClass(encoder, run.residuals, run.nonzero != 0 ? ClassContext::ofSparseRun() : context);
  }
  if (run.nonzero != 0)
  {
    putNibbles(encoder, kNonzeroNibbleTable, run.nonzero, run.slots & ~run.literals);
    encoder.putToken(context.table, kSparseRun);
  }
  if ((run.literals | before.literals) != 0)
  {
    putMask(encoder, run, before);
    if (before.literals == 0)
    {
      encoder.putToken(context.table, kLiteralsFollow);
    }
  }
}

VKERN_INLINE std::uint32_t takeNibbles(AnsDecoder& decoder, int table, std::uint32_t slots)
{
  std::uint32_t bits = 0;
  VKERN_ROLLED
  for (int bit = 0; bit < 32; bit += 4)
  {
    if ((slots >> bit & 15) != 0)
    {
      bits |= static_cast<std::uint32_t>(decoder.takeToken(table)) << bit;
    }
  }
  return bits & slots;
}

VKERN_INLINE std::uint32_t takeMask(
  AnsDecoder& decoder, std::uint32_t slots, const RunHeader& before)
{
  const int form = decoder.takeToken(kMaskFormTable);
  std::uint32_t bits = form < kChangesFromRowBefore
    ? 0
    : takeNibbles(decoder, kFirstNibbleTable + form - kChangesFromRowBefore, slots);
  if (form == kAsRowBefore || form == kChangesFromRowBefore)
  {
    bits ^= before.literals >> 24;
    for (int row = 0; row < 24; row += 8)
    {
      bits ^= (bits & slots & 0xffU << row) << 8;
    }
  }
  return bits & slots;
}

template <class Int>
VKERN_INLINE RunHeader takeHeader(AnsDecoder& decoder, std::uint32_t slots, const RunHeader& before)
{
  RunHeader run{ slots };
  ClassContext context = ClassContext::after(before);
  int token = before.literals == 0 ? decoder.takeToken(context.table) : kLiteralsFollow;
  if (token == kLiteralsFollow)
  {
    run.literals = takeMask(decoder, slots, before);
    token = run.literals == slots ? kZeroClass : decoder.takeToken(context.table);
  }
  if (token == kSparseRun)
  {
    run.nonzero = takeNibbles(decoder, kNonzeroNibbleTable, slots & ~run.literals);
    context = ClassContext::ofSparseRun();
    token = decoder.takeToken(context.table);
  }
  const int code = token == kFarClass ? static_cast<int>(decoder.takeRaw(kFarClassBits))
    : token < kNearClass              ? 0
                                      : 2 * context.lowestNearSize + token - kNearClass;
  run.residuals = { std::clamp(code / 2, int{ run.nonzero != 0 }, int{ RunClass::kLargest<Int> }),
    code % 2 == 1 };
  return run;
}

} // namespace pyramid

VKERN_TARGET_END
