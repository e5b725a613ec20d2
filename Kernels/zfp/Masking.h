// A guard's work on whole blocks, one per lane.
#pragma once

#include "zfp/Guard.h"
#include "zfp/PlaneCoder.h"
#include "zfp/Transform.h"

VKERN_TARGET_BEGIN

/// The value that an unmasked one is given once it is decoded or corrected.
template <class V, class Scalar>
VKERN_INLINE V settle(V value, const zfp::TypedGuard<Scalar>& guard)
{
  // Not smaller() and larger(), which differ by target in the sign of a zero.
  const V capped = value > guard.ceiling ? splat<V>(guard.ceiling) : value;
  const V clamped = value < guard.floor ? splat<V>(guard.floor) : capped;
  if (!guard.isWhole)
  {
    return clamped;
  }
  // From this size on all values are whole, so adding it rounds the smaller ones.
  const V whole = splat<V>(1 / std::numeric_limits<Scalar>::epsilon());
  const V offset = clamped < 0 ? -whole : whole;
  return ((clamped < whole) & (clamped > -whole)) ? clamped + offset - offset : clamped;
}

/// A set of a block's places in each lane.
template <class Kind>
class Places
{
  VKERN_USING_BLOCK_LANES(Kind);

public:
  template <class Condition>
  VKERN_INLINE void addIf(Condition condition, int place)
  {
    words_[place / 32] = condition ? words_[place / 32] | 1U << place % 32 : words_[place / 32];
  }

  VKERN_INLINE auto has(int place) const { return (words_[place / 32] & 1U << place % 32) != 0; }
  VKERN_INLINE auto hasAny() const { return (words_[0] | words_[kWords - 1]) != 0; }

  VKERN_INLINE Plane<N> inLane(int lane) const
  {
    return Plane<N>(laneOf(words_[0], lane)) |
      Plane<N>(laneOf(words_[kWords - 1], lane)) << 32 * (kWords - 1);
  }

private:
  static constexpr int kWords = (N + 31) / 32;
  UInts words_[kWords] = {};
};

template <class Kind>
struct Masking
{
  VKERN_USING_BLOCK_LANES(Kind);
  using Guard = zfp::TypedGuard<Scalar>;

  /// Fill values aside, which are rare enough to get loops of their own.
  template <class V>
  static VKERN_INLINE auto isOrdinary(V value, const Guard& guard)
  {
    return (value > guard.lowest) & (value < guard.highest) & (value != guard.zero);
  }

  /// Replaces the masked values by ones that cost few bits: zero if all are masked.
  static VKERN_INLINE void fill(Values (&values)[N], const Guard& guard)
  {
    Places<Kind> masked;
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      masked.addIf(!isOrdinary(values[i], guard), i);
    }
    VKERN_ROLLED
    for (int known = Guard::kFirstFill; known < guard.knownCount; ++known)
    {
      VKERN_UNROLL
      for (int i = 0; i < N; ++i)
      {
        masked.addIf(values[i] == guard.known[known], i);
      }
    }
    if (anyLane(masked.hasAny()) && fillWithMean(values, masked))
    {
      VKERN_ROLLED
      for (int sweep = 0; sweep < kSweeps; ++sweep)
      {
        relax(values, masked);
      }
    }
  }

  static VKERN_INLINE void settleAll(Values (&values)[N], const Guard& guard)
  {
    if (guard.clamps)
    {
      VKERN_UNROLL
      for (int i = 0; i < N; ++i)
      {
        values[i] = settle(values[i], guard);
      }
    }
  }

  /// The places that need a patch: masked values that changed, others that are outside the bound,
  /// and those that would pass for a fill value.
  template <class Stash>
  static VKERN_INLINE Places<Kind> findWrong(
    const Values (&values)[N], const Stash& decoded, const Guard& guard)
  {
    Places<Kind> wrong;
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      const Values got = decoded.get(i);
      const auto isClose =
        isOrdinary(values[i], guard) & (magnitude(values[i] - got) <= guard.limit);
      wrong.addIf((!isClose) & differ(values[i], got), i);
    }
    VKERN_ROLLED
    for (int known = Guard::kFirstFill; known < guard.knownCount; ++known)
    {
      VKERN_UNROLL
      for (int i = 0; i < N; ++i)
      {
        const Values got = decoded.get(i);
        wrong.addIf(((values[i] == guard.known[known]) | (got == guard.known[known])) &
            differ(values[i], got),
          i);
      }
    }
    return wrong;
  }

private:
  static constexpr int kSweeps = 2;

  static VKERN_INLINE auto differ(Values a, Values b)
  {
    return bitCast<UInts>(a) != bitCast<UInts>(b);
  }

  /// Tells whether any block has both masked values and others.
  static VKERN_INLINE bool fillWithMean(Values (&values)[N], const Places<Kind>& masked)
  {
    Values sum{};
    Values count{};
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      sum = masked.has(i) ? sum : sum + values[i];
      count = masked.has(i) ? count : count + 1;
    }
    const Values mean =
      Transform<Kind>::keepFinite(sum / larger(count, splat<Values>(Scalar{ 1 })));
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      values[i] = masked.has(i) ? mean : values[i];
    }
    return anyLane((count > 0) & (count < Scalar{ N }));
  }

  /// Gives each masked value the mean of its neighbours.
  static VKERN_INLINE void relax(Values (&values)[N], const Places<Kind>& masked)
  {
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      Values sum{};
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
      values[i] = masked.has(i) ? Transform<Kind>::keepFinite(sum * (1 / count)) : values[i];
    }
  }
};

VKERN_TARGET_END
