// Where blocks vary in length, every plane is coded whole or not at all. What the decoder will give
// is then the inverse transform of the coefficients' top planes, and no bits need to be parsed.
#pragma once

#include "zfp/block/BlockCodec.h"
#include "zfp/guarantee/Violations.h"

VKERN_TARGET_BEGIN

/// Codes one block per lane under a guarantee, and then finds its violations.
template <class Kind>
class VerifyingEncoder
{
public:
  VKERN_USING_BLOCK_LANES(Kind);
  using ErrorGuarantee = zfp::TypedGuarantee<Scalar>;

  /// Returns each block's length. Spends the values.
  VKERN_INLINE Narrow encode(Values (&values)[N], const zfp::Parameters& parameters,
    const ErrorGuarantee& guarantee, Slots slots)
  {
    first_ = values[0];
    isVoid_ = Masking<Kind>::isVoid(values, guarantee);
    if (isVoid_)
    {
      return BlockCodec<Kind>::encodeZeros(slots);
    }
    masked_ = Masking<Kind>::fill(values, guarantee);
    header_ = LossyTransform<Kind>::forward(values, parameters, coefficients_);
    return BlockCodec<Kind>::encodePlanes(header_, coefficients_, parameters, slots);
  }

  /// Puts the decoded values in `stash`. `reload` fills an array with the original ones again,
  /// which a GPU thread has no registers to keep.
  template <class Stash, class Reload>
  VKERN_INLINE Violations<Kind> verify(
    const ErrorGuarantee& guarantee, const Stash& stash, Reload reload)
  {
    Values values[N];
    if (isVoid_)
    {
      const Values decoded = settle(Values{}, guarantee);
      VKERN_UNROLL
      for (int i = 0; i < N; ++i)
      {
        values[i] = decoded;
      }
      stash.setAll(values);
      return Violations<Kind>::ofUniform(first_, decoded);
    }
    const UInts planes = convert<UInts>(header_.planes);
    const UInts kept = planes == 0 ? UInts{} : ~UInts{} << (-planes % Traits::kPlanes);
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      coefficients_[i] &= kept;
    }
    LossyTransform<Kind>::inverse(coefficients_, header_, values);
    Masking<Kind>::settleAll(values, guarantee);
    stash.setAll(values);
    reload(values);
    return Violations<Kind>::find(values, masked_, stash, guarantee);
  }

private:
  UInts coefficients_[N];
  Header<Narrow> header_;
  Places<Kind> masked_;
  Values first_;
  bool isVoid_;
};

VKERN_TARGET_END
