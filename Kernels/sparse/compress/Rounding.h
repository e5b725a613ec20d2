// Codes scattered voxels in ZFP's lossy modes. Each value is rounded on its own, so the result
// cannot depend on its neighbours. ZFP's lossless mode then leaves out the bits that have become
// zero.
#pragma once

#include "measure/Comparison.h"
#include "sparse/BlockMap.h"
#include "zfp/modes/Compressor.h"

namespace vkern::sparse
{

class Rounding
{
public:
  /// `rows` are the active values of all pieces of an array. Collective.
  Rounding(const std::vector<Piece>& rows, const Request& request, const Ranks& ranks);

  /// Returns a guarantee for each component, or none if the values stay as they are.
  const std::vector<zfp::ErrorGuarantee>& guarantees() const { return guarantees_; }

  /// Returns the rounded values of a channel on the host. Blanked values stay as they are.
  Channel apply(const Channel& channel, const Blanks& blanks, Comparison& measured) const;

private:
  std::vector<zfp::ErrorGuarantee> guarantees_;
  int significantBits_ = 0; // or none, where the guarantees have a bound
};

} // namespace vkern::sparse
