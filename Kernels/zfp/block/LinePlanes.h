// Codes the bit planes of 1D blocks. Such a plane has only four bits, so its whole code is looked
// up in a table.
#pragma once

#include "simd/LookupTable.h"

VKERN_TARGET_BEGIN

/// Holds the result of encoding or decoding one plane.
struct alignas(4) LineStep
{
  std::uint8_t bits;   // the code after encoding, or the plane after decoding
  std::uint8_t length; // of the code
  std::uint8_t active; // the number of active coefficients after this plane
};

inline constexpr int kLongestLineCode = 7;

/// Decodes one plane bit by bit, as PlaneCoder.h defines the code. It reads at most the `available`
/// bits that the budget leaves.
VKERN_HOST_DEVICE constexpr LineStep readLinePlane(int active, unsigned code, int available)
{
  int length = std::min(active, available);
  unsigned plane = code & ((1U << length) - 1);
  const auto readsOne = [&] { return code >> length++ & 1; };
  while (active < 4 && length < available && readsOne())
  {
    while (active < 3 && length < available && !readsOne())
    {
      ++active;
    }
    plane |= 1U << active++;
  }
  return { static_cast<std::uint8_t>(plane), static_cast<std::uint8_t>(length),
    static_cast<std::uint8_t>(active) };
}

struct alignas(16) LineEncodingTable
{
  VKERN_HOST_DEVICE constexpr LineEncodingTable()
  {
    for (int active = 0; active <= 4; ++active)
    {
      for (unsigned code = 0; code < 1U << kLongestLineCode; ++code)
      {
        LineStep step = readLinePlane(active, code, kLongestLineCode);
        const std::uint8_t plane = step.bits;
        step.bits = code & ((1U << step.length) - 1);
        steps[active][plane] = step;
      }
    }
  }

  LineStep steps[5][16] = {}; // by active coefficients and plane
};

struct alignas(16) LineDecodingTable
{
  VKERN_HOST_DEVICE constexpr LineDecodingTable()
  {
    for (int active = 0; active <= 4; ++active)
    {
      for (int available = 0; available <= kLongestLineCode; ++available)
      {
        for (unsigned code = 0; code < 1U << available; ++code)
        {
          steps[active][1U << available | code] = readLinePlane(active, code, available);
        }
      }
    }
  }

  LineStep steps[5][256] = {}; // by active coefficients, and the available bits with a one on top
};

VKERN_TARGET_END
