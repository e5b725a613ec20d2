// A patch turns one decoded block into its final values. It is a list of the entries below. There,
// p is a place in the block, k is an index into TypedGuarantee::known, and a step is
// TypedGuarantee::step.
//
//   0spppppp          Add one step at p, or subtract one if s is set.
//   10pppppp b        If b < 32, set p to known value b.
//                     If b = 32, set p to the value whose bytes follow.
//                     Otherwise, add b - 144 steps at p.
//   110kkkkk          Set every place to known value k.
//   111kkkkk mask     Set the places in the mask, which has one bit per place, to known value k.
//
// Files store patches unchanged, so this layout is part of the file format.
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
  static constexpr int kMaxSteps = 111;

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
