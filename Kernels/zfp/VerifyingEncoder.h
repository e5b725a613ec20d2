// Where blocks vary in length, every plane is coded whole or not at all. What the decoder will give
// is then the inverse transform of the coefficients' top planes, and no bits need to be parsed.
#pragma once

#include "zfp/BlockCodec.h"
#include "zfp/Flaws.h"

VKERN_TARGET_BEGIN

/// Codes one block per lane under a guard, and then finds its flaws.
template <class Kind>
class VerifyingEncoder
{
public:
  VKERN_USING_BLOCK_LANES(Kind);
  using Guard = zfp::TypedGuard<Scalar>;

  /// Returns each block's length. Spends the values.
  VKERN_INLINE Narrow encode(
    Values (&values)[N], const zfp::Parameters& parameters, const Guard& guard, Slots slots)
  {
    first_ = values[0];
    isVoid_ = Masking<Kind>::isVoid(values, guard);
    if (isVoid_)
    {
      return BlockCodec<Kind>::encodeZeros(slots);
    }
    masked_ = Masking<Kind>::fill(values, guard);
    header_ = LossyTransform<Kind>::forward(values, parameters, coefficients_);
    return BlockCodec<Kind>::encodePlanes(header_, coefficients_, parameters, slots);
  }

  /// Puts the decoded values in `stash`. `reload` fills an array with the original ones again,
  /// which a GPU thread has no registers to keep.
  template <class Stash, class Reload>
  VKERN_INLINE Flaws<Kind> verify(const Guard& guard, const Stash& stash, Reload reload)
  {
    Values values[N];
    if (isVoid_)
    {
      const Values decoded = settle(Values{}, guard);
      VKERN_UNROLL
      for (int i = 0; i < N; ++i)
      {
        values[i] = decoded;
      }
      stash.setAll(values);
      return Flaws<Kind>::ofUniform(first_, decoded);
    }
    const UInts planes = convert<UInts>(header_.planes);
    const UInts kept = planes == 0 ? UInts{} : ~UInts{} << (-planes % Traits::kPlanes);
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      coefficients_[i] &= kept;
    }
    LossyTransform<Kind>::inverse(coefficients_, header_, values);
    Masking<Kind>::settleAll(values, guard);
    stash.setAll(values);
    reload(values);
    return Flaws<Kind>::find(values, masked_, stash, guard);
  }

private:
  UInts coefficients_[N];
  Header<Narrow> header_;
  Places<Kind> masked_;
  Values first_;
  bool isVoid_;
};

VKERN_TARGET_END
