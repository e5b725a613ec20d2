// Compares decoded blocks with their originals, one per lane.
#pragma once

#include "zfp/guarantee/Masking.h"

VKERN_TARGET_BEGIN

/// Holds the places that need a patch. The two common kinds, `stepped` and `lost`, are identified
/// here for all lanes at once.
template <class Kind>
struct Violations
{
  VKERN_USING_BLOCK_LANES(Kind);
  using Guarantee = zfp::TypedGuarantee<Scalar>;

  ValueMask<Kind> stepped; // outside the bound, and within it after one step
  ValueMask<Kind> tooHigh; // among `stepped`, the places whose step goes down
  ValueMask<Kind> lost;    // masked, originally `lostValue`, and changed by the coding
  ValueMask<Kind> others;
  Values lostValue{};

  /// Compares the original `values` with the decoded ones, which `decoded.get(place)` returns.
  template <class BlockBuffer>
  static VKERN_INLINE Violations find(const Values (&values)[N], const ValueMask<Kind>& masked,
    const BlockBuffer& decoded, const Guarantee& guarantee)
  {
    Violations violations;
    if (guarantee.hasBound)
    {
      violations.findOutsideBound(values, decoded, guarantee);
    }
    VKERN_ROLLED
    for (int known = Guarantee::kFirstFill; known < guarantee.knownCount; ++known)
    {
      if (guarantee.known[known] >= guarantee.floor && guarantee.known[known] <= guarantee.ceiling)
      {
        violations.findFalseFills(guarantee.known[known], decoded);
      }
    }
    if (anyLane(masked.hasAny()))
    {
      violations.findChanged(values, masked, decoded);
    }
    return violations;
  }

  /// Returns the violations of blocks that repeat the masked `value` and decode to the constant
  /// `decoded`.
  static VKERN_INLINE Violations ofUniform(Values value, Values decoded)
  {
    return { {}, {}, ValueMask<Kind>::allIf(differ(value, decoded)), {}, value };
  }

  VKERN_INLINE auto hasAny() const { return (stepped | lost | others).hasAny(); }

private:
  static VKERN_INLINE auto differ(Values a, Values b)
  {
    return bitCast<UInts>(a) != bitCast<UInts>(b);
  }

  /// Finds the values whose error exceeds the bound. The test leaves out the settle() that the
  /// decoder applies after a step, because that can only bring a value closer to the original.
  template <class BlockBuffer>
  VKERN_INLINE void findOutsideBound(
    const Values (&values)[N], const BlockBuffer& decoded, const Guarantee& guarantee)
  {
    const UInts step = bitCast<UInts>(splat<Values>(guarantee.step));
    const UInts sign = bitCast<UInts>(-Values{});
    ValueMask<Kind> outside;
    ValueMask<Kind> outsideAfterStep;
    VKERN_UNROLL
    for (int i = N - 1; i >= 0; --i)
    {
      const Values got = decoded.get(i);
      const Values error = values[i] - got;
      const Values corrected = got + bitCast<Values>(step | (bitCast<UInts>(error) & sign));
      tooHigh.addIfNegative(error, i);
      outside.addIfNegative(guarantee.limit - magnitude(error), i);
      outsideAfterStep.addIfNegative(guarantee.limit - magnitude(values[i] - corrected), i);
    }
    stepped = outside.without(outsideAfterStep);
    others = outside & outsideAfterStep;
  }

  /// Adds to `others` the places that decode to `fill`, and so would be mistaken for missing. The
  /// stepped places move there too, because a step might land on `fill`.
  template <class BlockBuffer>
  VKERN_INLINE void findFalseFills(Scalar fill, const BlockBuffer& decoded)
  {
    others =
      others | stepped | ValueMask<Kind>::where([&](int i) { return decoded.get(i) == fill; });
    stepped = {};
  }

  /// Redoes the result at the masked places, where the decoded value must match bit for bit.
  template <class BlockBuffer>
  VKERN_INLINE void findChanged(
    const Values (&values)[N], const ValueMask<Kind>& masked, const BlockBuffer& decoded)
  {
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      lostValue = masked.has(i) ? values[i] : lostValue;
    }
    const ValueMask<Kind> changed =
      masked & ValueMask<Kind>::where([&](int i) { return differ(values[i], decoded.get(i)); });
    const auto unlike = ValueMask<Kind>::where([&](int i) { return differ(values[i], lostValue); });
    stepped = stepped.without(masked);
    lost = changed.without(unlike);
    others = others.without(masked) | (changed & unlike);
  }
};

VKERN_TARGET_END
