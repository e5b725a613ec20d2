// Numbers the few different values of a chunk. Labels that lie far apart are so coded as if they
// were 0, 1, 2 and so on.
#pragma once

#include "core/Portable.h"

#include <cstdint>
#include <cstring>

namespace vkern::pyramid
{

struct Palette
{
  static constexpr int kCountBits = 10;
  static constexpr int kMostEntries = 1 << kCountBits;
  static constexpr int kSlots = 2 * kMostEntries;

  template <class T>
  VKERN_HOST_DEVICE static std::uint64_t bitsOf(T value)
  {
    std::uint64_t bits = 0;
    memcpy(&bits, &value, sizeof(value));
    return bits;
  }

  template <class T>
  VKERN_HOST_DEVICE static T valueWith(std::uint64_t bits)
  {
    T value;
    memcpy(&value, &bits, sizeof(value));
    return value;
  }

  /// Returns the slot of the hash table that has `bits`, or else the vacant one that would.
  VKERN_HOST_DEVICE unsigned slotOf(std::uint64_t bits) const
  {
    auto slot = static_cast<unsigned>(bits * 0x9e3779b97f4a7c15 >> (63 - kCountBits));
    for (std::uint64_t key = keys[slot]; key != bits && key != found[0]; key = keys[slot])
    {
      slot = (slot + 1) % kSlots;
    }
    return slot;
  }

  /// Returns the whole number that is coded in the place of a value of the chunk.
  template <class Real, class T>
  VKERN_HOST_DEVICE Real numberOf(T value) const
  {
    return static_cast<Real>(lowest + places[slotOf(bitsOf(value))]);
  }

  /// Undoes numberOf(). A damaged chunk may give any number from `lowest` on.
  template <class T, class Real>
  VKERN_HOST_DEVICE T valueOf(Real number) const
  {
    const double place = number - lowest;
    return valueWith<T>(entries[place < count ? static_cast<int>(place) : 0]);
  }

  int count;     // zero if the chunk has no palette
  double lowest; // the number of the first entry
  std::uint64_t entries[kMostEntries];

  // Only the encoder needs the rest. A vacant slot of its hash table has the first value found.
  std::uint64_t found[kMostEntries];
  std::uint64_t keys[kSlots];
  std::uint16_t places[kSlots];
};

} // namespace vkern::pyramid
