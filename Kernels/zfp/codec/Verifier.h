#pragma once

#include "zfp/block/BlockWalk.h"
#include "zfp/codec/BlockBuffer.h"
#include "zfp/codec/RecordWalk.h"
#include "zfp/guarantee/Patch.h"

VKERN_TARGET_BEGIN

/// Writes the outputs of a Verification on the CPU: the patches and, if wanted, the decoded values.
/// It handles one vector of consecutive blocks at a time.
template <class Kind>
class Verifier
{
public:
  Verifier(const View& values, const zfp::Verification& verification)
    : decoded_(verification.decoded)
    , values_(values)
    , verification_(verification)
    , directory_(verification.patches)
  {
  }

  /// Writes the patches for the `count` blocks that `walk` has just loaded. Their decoded values
  /// are in `buffer`.
  VKERN_INLINE void mend(const BlockWalk<Kind>& walk, int count, const Violations<Kind>& violations,
    const BlockBuffer<Kind>& buffer, const zfp::TypedGuarantee<typename Kind::Scalar>& guarantee)
  {
    using Access = typename BlockWalk<Kind>::Access;
    const bool hasExact = verification_.exact.data != nullptr;
    auto* patch = static_cast<std::uint8_t*>(verification_.patches.data) + directory_.end();
    std::uint16_t lengths[BlockWalk<Kind>::kLanes] = {};
    for (unsigned violating = lanesWhere(violations.hasAny()) & lowMask<unsigned>(count);
      violating != 0; violating &= violating - 1)
    {
      const int lane = lowestOne(violating);
      const auto originals = [&]
      {
        const Index3 block = unflatten<Kind::kDims>(first_ + lane, zfp::blocksOf(values_.size));
        return std::pair(Access(values_, block, false),
          Access(hasExact ? verification_.exact : values_, block, false));
      };
      const Plane<Kind::kValues> inside = walk.placesInside(lane);
      int length = Patch<Kind>::writeSteps(violations, lane, inside, patch);
      length += Patch<Kind>::writeRest(violations, lane, inside, hasExact, originals, guarantee,
        buffer.inLane(lane), patch + length);
      if (verification_.decoded.data)
      {
        Patch<Kind>::apply(patch, length, guarantee, buffer.inLane(lane));
      }
      lengths[lane] = length;
      patch += length;
    }
    directory_.addLanes(lengths, count);
    first_ += count;
    if (verification_.decoded.data)
    {
      decoded_.store(buffer.values);
    }
  }

  void finish() const { directory_.finish(); }

private:
  /// Returns a mask with one bit for each lane in which `condition` holds.
  template <class Condition>
  static VKERN_INLINE unsigned lanesWhere(Condition condition)
  {
    unsigned lanes = 0;
    VKERN_UNROLL
    for (int lane = 0; lane < BlockWalk<Kind>::kLanes; ++lane)
    {
      lanes |= condition[lane] & 1U << lane;
    }
    return lanes;
  }

  BlockWalk<Kind> decoded_;
  View values_;
  zfp::Verification verification_;
  zfp::RecordWriter directory_;
  Index first_ = 0;
};

VKERN_TARGET_END
