// How the GPU's reductions and projections read: each thread takes packs of neighbouring values,
// and has several of them in flight.
#pragma once

#include "reduce/Operators.h"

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

  /// `available` values may be read.
  VKERN_INLINE static Pack load(const T* first, Index stride, int available)
  {
    Pack pack{};
    if (sizeof(T) < 4 && stride == 1 && available >= kLength + 4)
    {
      const auto address = reinterpret_cast<std::uintptr_t>(first);
      const auto* aligned = reinterpret_cast<const std::uint32_t*>(first - address % 4 / sizeof(T));
      VKERN_UNROLL
      for (int word = 0; word < kWords; ++word)
      {
        pack.words[word] =
          __funnelshift_r(__ldg(aligned + word), __ldg(aligned + word + 1), 8 * (address % 4));
      }
      return pack;
    }
    T values[kLength];
    VKERN_UNROLL
    for (int index = 0; index < kLength; ++index)
    {
      values[index] = index < available ? __ldg(first + index * stride) : T{};
    }
    return bitCast<Pack>(values);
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

/// A bit for each value of the pack that is a fill value or flagged. Few arrays have any.
template <class Number, int PackAxis, class T>
__device__ __noinline__ unsigned marksOf(
  const reduce::Operand& operand, Pack<T> pack, int x, int y, int z, int available)
{
  unsigned marks = 0;
  for (int fill = 0; fill < operand.fillCount; ++fill)
  {
    VKERN_UNROLL
    for (int index = 0; index < Pack<T>::kLength; ++index)
    {
      marks |=
        static_cast<Number>(pack[index]) == operand.fills[fill].as<Number>() ? 1U << index : 0;
    }
  }
  if (operand.flags.data)
  {
    const auto* flags = operand.flags.at<std::uint8_t>({ x, y, z });
    VKERN_UNROLL
    for (int index = 0; index < Pack<T>::kLength; ++index)
    {
      const bool isFlagged =
        index < available && (flags[index * operand.flags.stride[PackAxis]] & operand.missingBits);
      marks |= isFlagged ? 1U << index : 0;
    }
  }
  return marks;
}

template <class Number, class T>
VKERN_INLINE Sample<Number, 1> sampleOf(T value, bool isMarked)
{
  return { static_cast<Number>(value),
    !isMarked && value == value }; // NOLINT(misc-redundant-expression)
}

/// Walks along the first axis from `start` to `end`, `step` places at a time. The packs lie along
/// PackAxis. Calls `visit` with each one's place, and a function that gives its samples by number.
template <class T, class Number, int PackAxis, class Visit>
VKERN_INLINE void walkPacks(
  const reduce::Operand& operand, const Index3& start, int step, int end, Visit visit)
{
  using Values = Pack<T>;
  constexpr int kBatch = Values::kBatch;
  const View& view = operand.values;
  const T* first = view.at<T>(start);
  const Index jump = step * view.stride[0];
  int left = end - static_cast<int>(start[0]);
  const auto availableAt = [&](int taken)
  {
    return PackAxis == 0 ? left - taken
                         : static_cast<int>(min(view.size[1] - start[1], Index{ 32 }));
  };

  const bool isDense = !operand.hasMarks() && view.stride[PackAxis] == 1 &&
    availableAt(0) >= Values::kLength &&
    Values::isAligned(reinterpret_cast<std::uintptr_t>(first) | jump * sizeof(T));
  const int reach = (kBatch - 1) * step + (PackAxis == 0 ? Values::kLength : 1);
  Values packs[kBatch];
  VKERN_ROLLED
  for (; isDense && left >= reach; left -= kBatch * step, first += kBatch * jump)
  {
    VKERN_UNROLL
    for (int pack = 0; pack < kBatch; ++pack)
    {
      packs[pack] = Values::loadAligned(first + pack * jump);
    }
    VKERN_UNROLL
    for (int pack = 0; pack < kBatch; ++pack)
    {
      visit(end - left + pack * step,
        [&](int index) { return sampleOf<Number>(packs[pack][index], false); });
    }
  }

  VKERN_ROLLED
  for (; left > 0; left -= kBatch * step, first += kBatch * jump)
  {
    VKERN_UNROLL
    for (int pack = 0; pack < kBatch; ++pack)
    {
      packs[pack] = Values::load(first + pack * jump, view.stride[PackAxis],
        pack * step < left ? availableAt(pack * step) : 0);
    }
    // One copy of the operator serves the batch, which moves through the first pack's registers.
    VKERN_ROLLED
    for (int taken = 0; taken < min(left, kBatch * step); taken += step)
    {
      const int place = end - left + taken;
      const int available = min(availableAt(taken), Values::kLength);
      unsigned marks = ~0U << available;
      if (operand.hasMarks())
      {
        marks |= marksOf<Number, PackAxis>(operand, packs[0], place, start[1], start[2], available);
      }
      visit(
        place, [&](int index) { return sampleOf<Number>(packs[0][index], marks >> index & 1); });
      VKERN_UNROLL
      for (int pack = 1; pack < kBatch; ++pack)
      {
        packs[pack - 1] = packs[pack];
      }
    }
  }
}

/// The weights of a pack that begins at `place`, times `factor`.
template <int Length>
VKERN_INLINE void weighPack(
  const reduce::Weights& weights, int place, double factor, double (&filled)[Length])
{
  const int last = static_cast<int>(weights.lastPlace);
  const bool isEven = !weights.table && place > 0 && place <= last - Length;
  VKERN_UNROLL
  for (int index = 0; index < Length; ++index)
  {
    filled[index] = weights.inner * factor;
  }
  if (!isEven)
  {
    VKERN_UNROLL
    for (int index = 0; index < Length; ++index)
    {
      filled[index] = weights.at(place + min(index, last - place)) * factor;
    }
  }
}

/// The largest power of two up to `value`, from one to `most`.
inline int powerOfTwoWithin(Index value, int most)
{
  int power = 1;
  while (2 * power <= std::min<Index>(value, most))
  {
    power *= 2;
  }
  return power;
}

/// How many neighbouring threads share a row, so that each has about two batches or more of it.
template <class T>
int teamForRow(Index length)
{
  return powerOfTwoWithin(length / (2 * Pack<T>::kLength * Pack<T>::kBatch), 32);
}

VKERN_TARGET_END
