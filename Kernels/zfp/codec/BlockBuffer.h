#pragma once

#include "zfp/block/Transform.h"

VKERN_TARGET_BEGIN

/// Keeps one block per lane in the CPU's memory, where patches can access the values by index.
template <class Kind>
struct BlockBuffer
{
  VKERN_USING_BLOCK_LANES(Kind);

  struct Cells
  {
    Values* values;
    int lane;

    VKERN_INLINE Scalar get(int place) const
    {
      return reinterpret_cast<Scalar*>(values + place)[lane];
    }
    VKERN_INLINE void set(int place, Scalar value) const { setLane(values[place], lane, value); }
  };

  VKERN_INLINE Values get(int place) const { return values[place]; }
  VKERN_INLINE void setAll(const Values (&from)[N]) const { std::copy_n(from, N, values); }
  VKERN_INLINE Cells inLane(int lane) const { return { values, lane }; }

  Values (&values)[N];
};

VKERN_TARGET_END
