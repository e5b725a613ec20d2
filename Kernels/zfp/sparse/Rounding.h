// Codes scattered voxels with loss. Each value is rounded on its own, so the result cannot depend
// on its neighbours. ZFP's lossless mode then leaves out the bits that have become zero.
#pragma once

#include "measure/Comparison.h"
#include "sparse/BlockMap.h"
#include "zfp/Compress.h"

namespace vkern::zfp
{

class Rounding
{
public:
  /// `rows` are the active values of all pieces of an array. Collective.
  Rounding(const std::vector<Piece>& rows, Request request, const Ranks& ranks);

  /// Returns a guarantee for each component, or none if the values stay as they are.
  const std::vector<ErrorGuarantee>& guarantees() const { return guarantees_; }

  /// Returns the rounded values of a channel on the host. Blanked values stay as they are.
  sparse::Channel apply(
    const sparse::Channel& channel, const Blanks& blanks, Comparison& measured) const;

private:
  std::vector<ErrorGuarantee> guarantees_;
  int significantBits_ = 0; // or none, where the guarantees have a bound
};

} // namespace vkern::zfp
