#pragma once

#include "simd/Lanes.h"

VKERN_TARGET_BEGIN

/// Holds the two lowest distinct values in each lane. NaN is left out.
template <class V>
struct LowestTwo
{
  VKERN_INLINE void add(V value)
  {
    second = smaller(second, value < first ? first : value > first ? value : second);
    first = smaller(first, value);
  }

  V first;
  V second;
};

VKERN_TARGET_END
