// Reads values for the GPU's reductions and projections. Each thread takes packs of neighbouring
// values, and has several of them in flight.
#pragma once

#include "reduce/Operators.h"

#include <climits>

VKERN_TARGET_BEGIN

inline constexpr int kBytesInFlight = 64; // per thread

template <class T>
struct Pack
{
  /// Sixteen bytes would need more states than a thread has registers for.
  static constexpr int kLength = sizeof(T) == 1 ? 8 : 16 / sizeof(T);
  static constexpr int kBytes = kLength * sizeof(T);
  static constexpr int kWords = kBytes / 4;
  static constexpr int kBatch = kBytesInFlight / kBytes;

  VKERN_INLINE static bool isAligned(std::uintptr_t address) { return address % kBytes == 0; }

  VKERN_INLINE static Pack loadAligned(const T* first)
  {
    return bitCast<Pack>(
      __ldg(reinterpret_cast<const std::conditional_t<kBytes == 8, uint2, uint4>*>(first)));
  }

  /// loadUnaligned() may touch this many values past the pack.
  static constexpr int kOverreach = sizeof(T) < 4 ? 4 / sizeof(T) : 0;

  VKERN_INLINE static Pack loadUnaligned(const T* first)
  {
    if constexpr (sizeof(T) >= 4)
    {
      return gather(first, 1, kLength);
    }
    const unsigned leading = reinterpret_cast<std::uintptr_t>(first) % 4;
    const auto* aligned = reinterpret_cast<const std::uint32_t*>(first - leading / sizeof(T));
    Pack pack;
    VKERN_UNROLL
    for (int word = 0; word < kWords; ++word)
    {
      pack.words[word] =
        __funnelshift_r(__ldg(aligned + word), __ldg(aligned + word + 1), 8 * leading);
    }
    return pack;
  }

  VKERN_INLINE static Pack gather(const T* first, Index stride, int available)
  {
    T values[kLength];
    VKERN_UNROLL
    for (int index = 0; index < kLength; ++index, first += stride)
    {
      values[index] = index < available ? __ldg(first) : T{};
    }
    return bitCast<Pack>(values);
  }

  /// Integers of 8 and 16 bits have no sentinel.
  static constexpr bool kMayBeOdd = sizeof(T) >= 4;

  /// Tells whether no value is NaN or could be a sentinel.
  VKERN_INLINE bool isOrdinary(const reduce::Operand& operand) const
  {
    return !kMayBeOdd || areOrdinaryIn<T, kLength>(operand, *this);
  }

  VKERN_INLINE T operator[](int index) const
  {
    if constexpr (sizeof(T) <= 4)
    {
      const std::uint32_t word = words[index * sizeof(T) / 4] >> (8 * (index * sizeof(T) % 4));
      return bitCast<T>(static_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, T>>(word));
    }
    else
    {
      return bitCast<T>(uint2{ words[2 * index], words[2 * index + 1] });
    }
  }

  std::uint32_t words[kWords]; // unpacking them early would wait for each load in turn
};

/// Returns a bit for each value of the pack that is a fill value or flagged.
template <class Number, int PackAxis, class T>
VKERN_INLINE unsigned marksOf(
  const reduce::Operand& operand, const Pack<T>& pack, const Index3& position, int available)
{
  unsigned marks = 0;
  VKERN_ROLLED
  for (int fill = 0; fill < operand.fillCount; ++fill)
  {
    VKERN_UNROLL
    for (int index = 0; index < Pack<T>::kLength; ++index)
    {
      marks |=
        static_cast<Number>(pack[index]) == operand.fills[fill].as<Number>() ? 1U << index : 0;
    }
  }
  const auto* flags = operand.flags.at<std::uint8_t>(position);
  VKERN_ROLLED
  for (int index = 0; operand.flags.data && index < available; ++index)
  {
    marks |=
      __ldg(flags + index * operand.flags.stride[PackAxis]) & operand.missingBits ? 1U << index : 0;
  }
  return marks;
}

/// Walks along the first axis from `start` to `end`, `step` places at a time. The packs lie along
/// PackAxis. Calls `visit` with each one's place, whether it is whole, and a function that gives
/// its samples by number. Returns whether a value could be a sentinel.
///
/// Whole packs without missing values come first in a batch, and cost no masking. From the first
/// other one on, the batch is read again pack by pack.
template <class T, class Number, int PackAxis, class Visit>
VKERN_INLINE bool walkPacks(
  const reduce::Operand& operand, const Index3& start, int step, int end, Visit visit)
{
  using Values = Pack<T>;
  constexpr int kLength = Values::kLength;
  const View& view = operand.values;
  const T* first = view.at<T>(start);
  const Index jump = step * view.stride[0];
  const bool isAligned =
    Values::isAligned(reinterpret_cast<std::uintptr_t>(first) | jump * sizeof(T));
  const int needed = kLength + (isAligned ? 0 : Values::kOverreach);
  const int abreast =
    PackAxis == 0 ? needed : static_cast<int>(min(view.size[1] - start[1], Index{ needed }));
  // At the end of a row, a pack may reach over into the gap before the next one.
  const int margin = view.stride[PackAxis] != 1 || abreast < kLength ? INT_MAX
    : PackAxis == 0                                                  ? needed
    : abreast == needed                                              ? 1
    : view.stride[0] >= needed                                       ? 2
                                                                     : INT_MAX;
  const int plainMargin = operand.hasMarks() ? INT_MAX : margin;

  bool sawSuspect = false;
  VKERN_ROLLED
  for (int left = end - static_cast<int>(start[0]); left > 0;
    left -= Values::kBatch * step, first += Values::kBatch * jump)
  {
    const auto isWhole = [&](int pack) { return left - pack * step >= margin; };
    Values packs[Values::kBatch];
    const auto loadAll = [&](auto load)
    {
      VKERN_UNROLL
      for (int pack = 0; pack < Values::kBatch; ++pack)
      {
        packs[pack] = isWhole(pack) ? load(first + pack * (PackAxis == 0 ? step : jump)) : Values{};
      }
    };
    isAligned ? loadAll([](const T* values) { return Values::loadAligned(values); })
              : loadAll([](const T* values) { return Values::loadUnaligned(values); });

    int pack = 0;
    VKERN_UNROLL
    for (; pack < Values::kBatch; ++pack)
    {
      if (left - pack * step < plainMargin || !packs[pack].isOrdinary(operand))
      {
        break;
      }
      visit(end - left + pack * step, std::true_type{}, [&](int index)
        { return Sample<Number, 1>{ static_cast<Number>(packs[pack][index]), true }; });
    }
    VKERN_ROLLED
    for (; pack < Values::kBatch && pack * step < left; ++pack)
    {
      const int place = end - left + pack * step;
      const int available = min(PackAxis == 0 ? end - place : abreast, kLength);
      const Values values = Values::gather(first + pack * jump, view.stride[PackAxis], available);
      const unsigned marks = ~0U << available |
        (operand.hasMarks()
            ? marksOf<Number, PackAxis>(operand, values, { place, start[1], start[2] }, available)
            : 0);
      visit(place, std::false_type{},
        [&](int index)
        {
          const auto value = static_cast<Number>(values[index]);
          bool isPresent = !(marks >> index & 1);
          if constexpr (std::is_floating_point_v<T>)
          {
            isPresent &= !isnan(value);
          }
          if constexpr (Values::kMayBeOdd)
          {
            sawSuspect |= isPresent && !isOrdinaryIn<T>(operand, values[index]);
          }
          return Sample<Number, 1>{ value, isPresent };
        });
    }
  }
  return sawSuspect;
}

/// Writes the weights of a pack that begins at `place`.
template <bool IsWhole, int Length>
VKERN_INLINE void weighPack(const reduce::Weights& weights, int place, double (&filled)[Length])
{
  VKERN_UNROLL
  for (int index = 0; index < Length; ++index)
  {
    filled[index] = IsWhole ? weights.inRun(place, index, Length)
                            : weights.at(min(Index{ place } + index, weights.lastPlace));
  }
  if (IsWhole && weights.table)
  {
    VKERN_UNROLL
    for (int index = 0; index < Length; ++index)
    {
      filled[index] = __ldg(weights.table + place + index);
    }
  }
}

/// Returns the largest power of two up to `value`, from one to `most`.
inline int powerOfTwoWithin(Index value, int most)
{
  int power = 1;
  while (2 * power <= std::min<Index>(value, most))
  {
    power *= 2;
  }
  return power;
}

/// Returns how many neighbouring threads share a row, so that each has about two batches or more of
/// it.
template <class T>
int teamForRow(Index length)
{
  return powerOfTwoWithin(length / (2 * Pack<T>::kLength * Pack<T>::kBatch), 32);
}

VKERN_TARGET_END
