#pragma once

#include "zfp/codec/BlockBuffer.cuh"
#include "zfp/codec/BlockGrid.cuh"
#include "zfp/codec/Packing.cuh"
#include "zfp/guarantee/Patch.h"

VKERN_TARGET_BEGIN

/// Writes the outputs of a Verification on the GPU: the patches and, if wanted, the decoded values.
template <class Kind>
class Verifier
{
public:
  /// Queues a reset of the patches. The check after the kernel's launch also reports if that
  /// failed.
  Verifier(const View& values, const zfp::Verification& verification, gpu::Stream queue)
    : exact_(verification.exact.data ? verification.exact : values)
    , decoded_(verification.decoded)
    , hasExact_(verification.exact.data != nullptr)
    , patches_(verification.patches)
    , heap_(patches_, product(zfp::blocksOf(values.size)), queue)
  {
  }

  /// Writes the patches for a group of `count` blocks, whose decoded values are in `buffer`. The
  /// whole warp must call this.
  VKERN_INLINE void mend(const BlockGrid<Kind>& grid, Index group, int count,
    const Violations<Kind>& violations, const BlockBuffer<Kind>& buffer) const
  {
    const Index block = group * kWarpSize + threadIdx.x;
    const Plane<Kind::kValues> inside = threadIdx.x < count ? grid.values.placesInside(block) : 0;
    // The one-step entries are written straight to their destination. Other entries are rare, and
    // their length is known only once they are written, so they go through a local buffer.
    std::uint8_t rest[Patch<Kind>::kMaxBytes];
    const unsigned restLength = Patch<Kind>::writeRest(
      violations, 0, inside, hasExact_,
      [&] { return std::pair(grid.values[block], exact_[block]); }, grid.guarantee, buffer, rest);
    const unsigned length = countOnes(violations.stepped.inLane(0) & inside) + restLength;
    unsigned total = 0;
    const unsigned before = exclusiveScan(length, total);
    auto* patch = static_cast<std::uint8_t*>(patches_.data) + heap_.take(group, total) + before;
    if (threadIdx.x >= count)
    {
      return;
    }
    patches_.lengths[block] = length;
    std::uint8_t* afterSteps = patch + Patch<Kind>::writeSteps(violations, 0, inside, patch);
    VKERN_UNROLL_ON_GPU(4)
    for (unsigned byte = 0; byte < restLength; ++byte)
    {
      afterSteps[byte] = rest[byte];
    }
    if (decoded_.hasData())
    {
      typename Kind::Scalar values[Kind::kValues];
      Patch<Kind>::apply(patch, length, grid.guarantee, buffer);
      buffer.getAll(values);
      decoded_.store(block, values);
    }
  }

private:
  BlockView<Kind> exact_;
  BlockView<Kind> decoded_;
  bool hasExact_;
  zfp::Records patches_;
  GroupHeap heap_;
};

VKERN_TARGET_END
