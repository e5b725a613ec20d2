// A patch is what turns one decoded block into the final one. It is a list of these entries, where
// p is a place in the block and k the number of one of the guard's known values:
//
//   0spppppp              add one step at p, or take one away if s is set
//   10pppppp b            b < 32: known value b at p.  b = 32: the value whose bytes follow, at p.
//                         Else: add b - 144 steps at p
//   110kkkkk              known value k everywhere
//   111kkkkk mask         known value k at the places of the mask, which has a bit for each
#pragma once

#include "zfp/BlockAccess.h"
#include "zfp/Masking.h"

VKERN_TARGET_BEGIN

/// For one block. `Cells` has its decoded values: get(place) and set(place, value).
template <class Kind>
struct Patch
{
  using Scalar = typename Kind::Scalar;
  using Guard = zfp::TypedGuard<Scalar>;
  using Access = BlockAccess<Scalar, Kind::kDims>;
  static constexpr int N = Kind::kValues;
  static constexpr int kMostBytes = N * (2 + sizeof(Scalar));

  /// Writes the patch that mends the `wrong` places, mends them, and returns its length. `block`
  /// has the values that were encoded, and `exact` what must come back where those are masked.
  template <class Cells>
  static VKERN_INLINE int write(Plane<N> wrong, const Access& block, const Access& exact,
    const Guard& guard, Cells cells, std::uint8_t* patch)
  {
    std::uint8_t* next = patch;
    const Plane<N> inside = block.template placesInside<Plane<N>>();
    for (wrong &= inside; wrong != 0;)
    {
      const int place = lowestOne(wrong);
      Plane<N> mended = Plane<N>{ 1 } << place;
      if (!correct(place, block.valueAt(place), guard, cells, next))
      {
        const Scalar value = exact.valueAt(place);
        const int known = numberOf(value, guard);
        for (Plane<N> rest = known < kLiteral ? wrong : 0; rest != 0; rest &= rest - 1)
        {
          mended |= Plane<N>{ hasSameBits(exact.valueAt(lowestOne(rest)), value) }
            << lowestOne(rest);
        }
        restore(mended, mended == inside, known, value, next);
        setAll(mended, value, cells);
      }
      wrong &= ~mended;
    }
    return static_cast<int>(next - patch);
  }

  template <class Cells>
  static VKERN_INLINE void apply(
    const std::uint8_t* patch, int length, const Guard& guard, Cells cells)
  {
    for (const std::uint8_t* end = patch + length; patch < end;)
    {
      const int entry = *patch++;
      const int place = entry % N;
      const int operand = entry < kSingle ? kNoSteps + 1 - 2 * (entry / kDown)
        : entry < kEverywhere             ? *patch++
                                          : 0;
      if (entry >= kEverywhere)
      {
        setAll(entry >= kMasked ? read<Plane<N>>(patch, kMaskBytes) : ~Plane<N>{ 0 },
          guard.known[entry % kLiteral], cells);
      }
      else if (operand > kLiteral)
      {
        cells.set(place, stepped(cells.get(place), operand - kNoSteps, guard));
      }
      else
      {
        cells.set(place,
          operand < kLiteral ? guard.known[operand]
                             : bitCast<Scalar>(read<Bits>(patch, sizeof(Bits))));
      }
    }
  }

private:
  using Bits = typename zfp::Traits<Scalar>::UInt;
  static constexpr int kDown = 0x40;
  static constexpr int kSingle = 0x80;
  static constexpr int kEverywhere = 0xc0;
  static constexpr int kMasked = 0xe0;
  static constexpr int kLiteral = 32;
  static constexpr int kNoSteps = 144;
  static constexpr int kMostSteps = 111;
  static constexpr int kMaskBytes = (N + 7) / 8;

  static VKERN_INLINE bool hasSameBits(Scalar a, Scalar b)
  {
    return bitCast<Bits>(a) == bitCast<Bits>(b);
  }

  static VKERN_INLINE Scalar stepped(Scalar value, int steps, const Guard& guard)
  {
    return settle(value + static_cast<Scalar>(steps) * guard.step, guard);
  }

  /// kLiteral for a value that is not known.
  static VKERN_INLINE int numberOf(Scalar value, const Guard& guard)
  {
    int known = 0;
    while (known < guard.knownCount && !hasSameBits(guard.known[known], value))
    {
      ++known;
    }
    return known < guard.knownCount ? known : kLiteral;
  }

  /// Brings an unmasked value within the bound by whole steps, if that can be done.
  template <class Cells>
  static VKERN_INLINE bool correct(
    int place, Scalar wanted, const Guard& guard, Cells cells, std::uint8_t*& next)
  {
    const Scalar distance = (wanted - cells.get(place)) * guard.stepsPerUnit;
    if (!(Masking<Kind>::isOrdinary(wanted, guard) && distance > -kMostSteps &&
          distance < kMostSteps))
    {
      return false;
    }
    const int steps = static_cast<int>(distance + (distance < 0 ? Scalar{ -0.5 } : Scalar{ 0.5 }));
    const Scalar got = stepped(cells.get(place), steps, guard);
    bool holds = steps != 0 && wanted - got <= guard.limit && got - wanted <= guard.limit;
    VKERN_ROLLED
    for (int known = Guard::kFirstFill; known < guard.knownCount; ++known)
    {
      holds &= wanted != guard.known[known] && got != guard.known[known];
    }
    if (holds)
    {
      const bool isOneStep = steps == 1 || steps == -1;
      *next++ = place | (!isOneStep ? kSingle : steps < 0 ? kDown : 0);
      append(kNoSteps + steps, !isOneStep, next);
      cells.set(place, got);
    }
    return holds;
  }

  static VKERN_INLINE void restore(
    Plane<N> places, bool isEverywhere, int known, Scalar value, std::uint8_t*& next)
  {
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
    for (places &= ~Plane<N>{ 0 } >> (kBitsIn<Plane<N>> - N); places != 0; places &= places - 1)
    {
      cells.set(lowestOne(places), value);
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
