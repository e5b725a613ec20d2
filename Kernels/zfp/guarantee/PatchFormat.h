// A patch is what turns one decoded block into the final one. It is a list of these entries, where
// p is a place in the block and k the number of one of the guarantee's known values:
//
//   0spppppp              add one step at p, or take one away if s is set
//   10pppppp b            b < 32: known value b at p.  b = 32: the value whose bytes follow, at p.
//                         Else: add b - 144 steps at p
//   110kkkkk              known value k everywhere
//   111kkkkk mask         known value k at the places of the mask, which has a bit for each
//
// Files hold patches as they are, so this is part of their format.
#pragma once

#include "zfp/block/Format.h"

namespace vkern::zfp
{

struct PatchFormat
{
  static constexpr int kDown = 0x40;
  static constexpr int kSingle = 0x80;
  static constexpr int kEverywhere = 0xc0;
  static constexpr int kMasked = 0xe0;
  static constexpr int kLiteral = 32;
  static constexpr int kNoSteps = 144;
  static constexpr int kMostSteps = 111;

  VKERN_HOST_DEVICE static constexpr int maskBytes(int dims)
  {
    return (valuesPerBlock(dims) + 7) / 8;
  }
  VKERN_HOST_DEVICE static constexpr int mostBytes(int dims, int valueBytes)
  {
    return valuesPerBlock(dims) * (2 + valueBytes);
  }
};

} // namespace vkern::zfp
