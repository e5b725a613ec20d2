// Writes and applies patches. See PatchFormat.h.
#pragma once

#include "zfp/block/BlockAccess.h"
#include "zfp/guarantee/PatchFormat.h"
#include "zfp/guarantee/Violations.h"

VKERN_TARGET_BEGIN

/// Handles the patch of one block. A `Cells` object gives access to the block's decoded values
/// through get(place) and set(place, value).
template <class Kind>
struct Patch : private zfp::PatchFormat
{
  using Scalar = typename Kind::Scalar;
  using Guarantee = zfp::TypedGuarantee<Scalar>;
  using Access = BlockAccess<Scalar, Kind::kDims>;
  static constexpr int N = Kind::kValues;
  static constexpr int kMaxBytes = mostBytes(Kind::kDims, sizeof(Scalar));

  /// Writes the first part of a lane's patch: one byte for each place in `violations.stepped` that
  /// lies `inside` the array. Returns the number of bytes.
  static VKERN_INLINE int writeSteps(
    const Violations<Kind>& violations, int lane, Plane<N> inside, std::uint8_t* patch)
  {
    // A CPU would mispredict the number of entries, so it writes them four at a time. Whatever is
    // written next overwrites the excess.
    constexpr int kAtOnce = kTarget == Target::Gpu || N == 4 ? 1 : 4;
    constexpr Word kTopBit = Word{ 1 } << (kBitsIn<Word> - 1);
    const Plane<N> stepped = violations.stepped.inLane(lane) & inside;
    VKERN_UNROLL
    for (int first = 0; first < N; first += kBitsIn<Word>)
    {
      const auto tooHigh = static_cast<Word>(violations.tooHigh.inLane(lane) >> first);
      VKERN_ROLLED
      for (auto rest = static_cast<Word>(stepped >> first); rest != 0;)
      {
        VKERN_UNROLL
        for (int i = 0; i < kAtOnce; ++i, rest &= rest - 1)
        {
          const int place = lowestOne(kAtOnce > 1 ? rest | kTopBit : rest);
          *patch++ = (first + place) | (tooHigh >> place & 1) * kDown;
        }
      }
    }
    return countOnes(stepped);
  }

  /// Writes the rest of a lane's patch, and returns the length of that part. `originals()` returns
  /// two Access objects: one to the values that were encoded, and one to the values that must be
  /// restored at the masked places. The two differ only if `hasExact` is set.
  template <class Originals, class Cells>
  static VKERN_INLINE int writeRest(const Violations<Kind>& violations, int lane, Plane<N> inside,
    bool hasExact, Originals originals, const Guarantee& guarantee, Cells cells,
    std::uint8_t* patch)
  {
    std::uint8_t* next = patch;
    const Plane<N> lost = violations.lost.inLane(lane) & inside;
    if (lost != 0 && !hasExact)
    {
      restore(lost, inside, laneOf(violations.lostValue, lane), guarantee, next);
    }
    if (const Plane<N> others = (violations.others.inLane(lane) & inside) | (hasExact ? lost : 0))
    {
      const auto [block, exact] = originals();
      mendSingly(others, inside, block, exact, guarantee, cells, next);
    }
    return static_cast<int>(next - patch);
  }

  template <class Cells>
  static VKERN_INLINE void apply(
    const std::uint8_t* patch, int length, const Guarantee& guarantee, Cells cells)
  {
    const std::uint8_t* end = patch + length;
    patch += applySteps(patch, length, guarantee, cells);
    while (patch < end)
    {
      const int entry = *patch++;
      const int place = entry % N;
      const int operand = entry < kSingle ? kNoSteps + 1 - 2 * (entry / kDown)
        : entry < kEverywhere             ? *patch++
                                          : 0;
      if (entry >= kEverywhere)
      {
        setAll(entry >= kMasked ? read<Plane<N>>(patch, kMaskBytes) : ~Plane<N>{ 0 },
          guarantee.known[entry % kLiteral], cells);
      }
      else if (operand > kLiteral)
      {
        cells.set(place, stepped(cells.get(place), operand - kNoSteps, guarantee));
      }
      else
      {
        cells.set(place,
          operand < kLiteral ? guarantee.known[operand]
                             : bitCast<Scalar>(read<Bits>(patch, sizeof(Bits))));
      }
    }
  }

private:
  using Bits = typename zfp::Traits<Scalar>::UInt;
  static constexpr int kMaskBytes = maskBytes(Kind::kDims);

  static VKERN_INLINE bool hasSameBits(Scalar a, Scalar b)
  {
    return bitCast<Bits>(a) == bitCast<Bits>(b);
  }

  static VKERN_INLINE Scalar stepped(Scalar value, int steps, const Guarantee& guarantee)
  {
    return settle(value + static_cast<Scalar>(steps) * guarantee.step, guarantee);
  }

  /// Applies the one-step entries that a patch begins with, and returns their number.
  template <class Cells>
  static VKERN_INLINE int applySteps(
    const std::uint8_t* patch, int length, const Guarantee& guarantee, Cells cells)
  {
    // A GPU thread reads several entries at a time, so that it waits for memory only once.
    constexpr int kAtOnce = kTarget == Target::Gpu && N > 4 ? 4 : 1;
    VKERN_ROLLED
    for (int done = 0;; done += kAtOnce)
    {
      unsigned entries[kAtOnce];
      VKERN_UNROLL
      for (int i = 0; i < kAtOnce; ++i)
      {
        entries[i] = done + i < length ? patch[done + i] : kSingle;
      }
      VKERN_UNROLL
      for (int i = 0; i < kAtOnce; ++i)
      {
        if (entries[i] >= kSingle)
        {
          return done + i;
        }
        const int steps = 1 - 2 * static_cast<int>(entries[i] / kDown);
        cells.set(entries[i] % N, stepped(cells.get(entries[i] % N), steps, guarantee));
      }
    }
  }

  /// Returns the index of `value` among the known values, or kLiteral if it is not one of them.
  static VKERN_INLINE int numberOf(Scalar value, const Guarantee& guarantee)
  {
    int known = 0;
    while (known < guarantee.knownCount && !hasSameBits(guarantee.known[known], value))
    {
      ++known;
    }
    return known < guarantee.knownCount ? known : kLiteral;
  }

  template <class Cells>
  static VKERN_INLINE void mendSingly(Plane<N> wrong, Plane<N> inside, const Access& block,
    const Access& exact, const Guarantee& guarantee, Cells cells, std::uint8_t*& next)
  {
    while (wrong != 0)
    {
      const int place = lowestOne(wrong);
      Plane<N> mended = Plane<N>{ 1 } << place;
      if (!correct(place, block.valueAt(place), cells.get(place), guarantee, next))
      {
        const Scalar value = exact.valueAt(place);
        for (Plane<N> rest = numberOf(value, guarantee) < kLiteral ? wrong : 0; rest != 0;
          rest &= rest - 1)
        {
          mended |= Plane<N>{ hasSameBits(exact.valueAt(lowestOne(rest)), value) }
            << lowestOne(rest);
        }
        restore(mended, inside, value, guarantee, next);
      }
      wrong &= ~mended;
    }
  }

  /// Appends an entry that brings an unmasked value within the bound by a whole number of steps.
  /// Returns false, and appends nothing, if no such entry exists.
  static VKERN_INLINE bool correct(
    int place, Scalar wanted, Scalar decoded, const Guarantee& guarantee, std::uint8_t*& next)
  {
    const Scalar distance = (wanted - decoded) * guarantee.stepsPerUnit;
    if (!(Masking<Kind>::isOrdinary(wanted, guarantee) && distance > -kMaxSteps &&
          distance < kMaxSteps))
    {
      return false;
    }
    const int steps = static_cast<int>(distance + (distance < 0 ? Scalar{ -0.5 } : Scalar{ 0.5 }));
    const Scalar got = stepped(decoded, steps, guarantee);
    bool holds = steps != 0 && wanted - got <= guarantee.limit && got - wanted <= guarantee.limit;
    VKERN_ROLLED
    for (int known = Guarantee::kFirstFill; known < guarantee.knownCount; ++known)
    {
      holds &= wanted != guarantee.known[known] && got != guarantee.known[known];
    }
    if (holds)
    {
      const bool isOneStep = steps == 1 || steps == -1;
      *next++ = place | (!isOneStep ? kSingle : steps < 0 ? kDown : 0);
      append(kNoSteps + steps, !isOneStep, next);
    }
    return holds;
  }

  /// Appends entries that set all of `places` to exactly `value`.
  static VKERN_INLINE void restore(
    Plane<N> places, Plane<N> inside, Scalar value, const Guarantee& guarantee, std::uint8_t*& next)
  {
    const int known = numberOf(value, guarantee);
    const bool isEverywhere = places == inside;
    if (known < kLiteral && (isEverywhere || 2 * countOnes(places) > 1 + kMaskBytes))
    {
      *next++ = (isEverywhere ? kEverywhere : kMasked) | known;
      append(places, isEverywhere ? 0 : kMaskBytes, next);
      return;
    }
    for (; places != 0; places &= places - 1)
    {
      *next++ = kSingle | lowestOne(places);
      *next++ = known;
      append(bitCast<Bits>(value), known == kLiteral ? sizeof(Bits) : 0, next);
    }
  }

  template <class Cells>
  static VKERN_INLINE void setAll(Plane<N> places, Scalar value, Cells cells)
  {
    if constexpr (kTarget == Target::Gpu) // a CPU would mispredict the tests
    {
      VKERN_UNROLL
      for (int place = 0; place < N; ++place)
      {
        if (places >> place & 1)
        {
          cells.set(place, value);
        }
      }
    }
    else
    {
      for (places &= kWholePlane<N>; places != 0; places &= places - 1)
      {
        cells.set(lowestOne(places), value);
      }
    }
  }

  template <class T>
  static VKERN_INLINE void append(T bits, int bytes, std::uint8_t*& next)
  {
    VKERN_ROLLED
    for (; bytes > 0; --bytes, bits >>= 8)
    {
      *next++ = static_cast<std::uint8_t>(bits);
    }
  }

  template <class T>
  static VKERN_INLINE T read(const std::uint8_t*& next, int bytes)
  {
    T bits = 0;
    for (int byte = 0; byte < bytes; ++byte)
    {
      bits |= T{ *next++ } << 8 * byte;
    }
    return bits;
  }
};

VKERN_TARGET_END
