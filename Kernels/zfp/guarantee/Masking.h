// Applies an ErrorGuarantee to whole blocks, one per lane. It finds and replaces the masked values
// before encoding, and clamps and rounds the values after decoding.
#pragma once

#include "zfp/block/ValueMask.h"
#include "zfp/guarantee/ErrorGuarantee.h"

VKERN_TARGET_BEGIN

template <class V, class Scalar>
VKERN_INLINE V clamped(V value, const zfp::TypedGuarantee<Scalar>& guarantee)
{
  // With this order of operations, and no limit of -0, all targets agree on the sign of a zero.
  return larger(splat<V>(guarantee.floor), smaller(value, splat<V>(guarantee.ceiling)));
}

template <class Scalar, class V>
VKERN_INLINE V nearestWhole(V value)
{
  // All values of at least this size are whole numbers, so adding it rounds a smaller value.
  const V whole = splat<V>(1 / std::numeric_limits<Scalar>::epsilon());
  const V offset = value < 0 ? -whole : whole;
  return ((value < whole) & (value > -whole)) ? value + offset - offset : value;
}

/// Clamps an unmasked value after it is decoded or corrected, and rounds it if the guarantee asks
/// for whole numbers.
template <class V, class Scalar>
VKERN_INLINE V settle(V value, const zfp::TypedGuarantee<Scalar>& guarantee)
{
  return guarantee.isWhole ? nearestWhole<Scalar>(clamped(value, guarantee))
                           : clamped(value, guarantee);
}

template <class Kind>
struct Masking
{
  VKERN_USING_BLOCK_LANES(Kind);
  using Guarantee = zfp::TypedGuarantee<Scalar>;

  /// Returns whether `value` is unmasked, except that it does not test for fill values. Fill values
  /// are rare enough to be tested in separate loops.
  template <class V>
  static VKERN_INLINE auto isOrdinary(V value, const Guarantee& guarantee)
  {
    return (value > guarantee.lowest) & (value < guarantee.highest);
  }

  /// Returns whether each lane's block repeats a single masked value, as over land or empty space.
  static VKERN_INLINE bool isVoid(const Values (&values)[N], const Guarantee& guarantee)
  {
    auto isKept = isOrdinary(values[0], guarantee);
    VKERN_ROLLED
    for (int known = Guarantee::kFirstFill; known < guarantee.knownCount; ++known)
    {
      isKept &= values[0] != guarantee.known[known];
    }
    if (anyLane(isKept))
    {
      return false;
    }
    UInts differences{};
    VKERN_UNROLL
    for (int i = 1; i < N; ++i)
    {
      differences |= bitCast<UInts>(values[i]) ^ bitCast<UInts>(values[0]);
    }
    return !anyLane(differences != 0);
  }

  /// Returns the places of the masked values.
  static VKERN_INLINE ValueMask<Kind> find(const Values (&values)[N], const Guarantee& guarantee)
  {
    ValueMask<Kind> masked;
    if (!isPlainlyOrdinary(values, guarantee))
    {
      const auto ordinary =
        ValueMask<Kind>::where([&](int i) { return isOrdinary(values[i], guarantee); });
      masked = ValueMask<Kind>::allIf(true).without(ordinary);
    }
    VKERN_ROLLED
    for (int known = Guarantee::kFirstFill; known < guarantee.knownCount; ++known)
    {
      masked =
        masked | ValueMask<Kind>::where([&](int i) { return values[i] == guarantee.known[known]; });
    }
    return masked;
  }

  /// Replaces the masked values by values that take few bits to code, or by zero if the whole block
  /// is masked. Returns the masked places.
  static VKERN_INLINE ValueMask<Kind> fill(Values (&values)[N], const Guarantee& guarantee)
  {
    const ValueMask<Kind> masked = find(values, guarantee);
    if (anyLane(masked.hasAny()) && fillWithMean(values, masked))
    {
      VKERN_ROLLED
      for (int sweep = 0; sweep < kSweeps; ++sweep)
      {
        relax(values, masked.afresh());
      }
    }
    return masked;
  }

  static VKERN_INLINE void settleAll(Values (&values)[N], const Guarantee& guarantee)
  {
    if (guarantee.clamps)
    {
      VKERN_UNROLL
      for (int i = 0; i < N; ++i)
      {
        values[i] = clamped(values[i], guarantee);
      }
    }
    if (guarantee.isWhole)
    {
      VKERN_UNROLL
      for (int i = 0; i < N; ++i)
      {
        values[i] = nearestWhole<Scalar>(values[i]);
      }
    }
  }

private:
  static constexpr int kSweeps = 2;

  /// Returns true if a quick test shows that all values are ordinary. If any value is not, then
  /// neither is one of the four extremes: the smallest and largest bit patterns, read as signed and
  /// as unsigned integers. Testing those four is cheaper on a GPU that takes the extreme of three
  /// integers in one instruction.
  static VKERN_INLINE bool isPlainlyOrdinary(const Values (&values)[N], const Guarantee& guarantee)
  {
    if constexpr (kTarget == Target::Gpu && N == 64 && Traits::kPlanes == 32)
    {
      const auto extremesAreOrdinary = [&](auto integer)
      {
        auto least = bitCast<decltype(integer)>(values[0]);
        auto most = least;
        VKERN_UNROLL
        for (int i = 1; i < N; ++i)
        {
          least = smaller(least, bitCast<decltype(integer)>(values[i]));
          most = larger(most, bitCast<decltype(integer)>(values[i]));
        }
        return isOrdinary(bitCast<Values>(least), guarantee) &
          isOrdinary(bitCast<Values>(most), guarantee);
      };
      return extremesAreOrdinary(Ints{}) & extremesAreOrdinary(UInts{});
    }
    return false;
  }

  /// Gives the masked values the mean of the others. Returns whether any block has both masked and
  /// unmasked values.
  static VKERN_INLINE bool fillWithMean(Values (&values)[N], const ValueMask<Kind>& masked)
  {
    Values sum{};
    Values count{};
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      sum += masked.has(i) ? Values{} : values[i];
      count += masked.has(i) ? Values{} : Values{} + 1;
    }
    const Values mean =
      Transform<Kind>::keepFinite(sum / larger(count, splat<Values>(Scalar{ 1 })));
    const ValueMask<Kind> again = masked.afresh();
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      values[i] = again.has(i) ? mean : values[i];
    }
    return anyLane((count > 0) & (count < Scalar{ N }));
  }

  /// Gives each masked value the mean of its neighbours.
  static VKERN_INLINE void relax(Values (&values)[N], const ValueMask<Kind>& masked)
  {
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      Values sum = -Values{}; // adding to -0 needs no instruction
      Scalar count = 0;
      VKERN_UNROLL
      for (int side = 0; side < 2 * Kind::kDims; ++side)
      {
        const int step = 1 << side / 2 * 2;
        if (i / step % 4 != (side % 2 ? 3 : 0))
        {
          sum += values[side % 2 ? i + step : i - step];
          ++count;
        }
      }
      const Values mean = Transform<Kind>::keepFinite(sum * (1 / count));
      values[i] = masked.has(i) ? mean : values[i];
    }
  }
};

VKERN_TARGET_END
