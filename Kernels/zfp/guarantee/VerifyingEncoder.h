// Verifies blocks while it encodes them. If blocks vary in length, every plane is coded whole or
// not at all. The decoder's result is then the inverse transform of the coefficients' top planes,
// so the encoder can compute that result without parsing any bits.
#pragma once

#include "zfp/block/BlockCodec.h"
#include "zfp/guarantee/Violations.h"

VKERN_TARGET_BEGIN

/// Encodes one block per lane, and then finds where the decoded blocks violate the ErrorGuarantee.
template <class Kind>
class VerifyingEncoder
{
public:
  VKERN_USING_BLOCK_LANES(Kind);
  using Guarantee = zfp::TypedGuarantee<Scalar>;

  /// Encodes the blocks, and returns each block's length in bits. Overwrites `values`.
  VKERN_INLINE Narrow encode(
    Values (&values)[N], const zfp::Parameters& parameters, const Guarantee& guarantee, Slots slots)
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

  /// Puts the decoded values in `buffer`, and returns their violations. `reload(values)` must load
  /// the original values again, because a GPU thread has too few registers to keep them.
  template <class BlockBuffer, class Reload>
  VKERN_INLINE Violations<Kind> verify(
    const Guarantee& guarantee, const BlockBuffer& buffer, Reload reload)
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
      buffer.setAll(values);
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
    buffer.setAll(values);
    reload(values);
    return Violations<Kind>::find(values, masked_, buffer, guarantee);
  }

private:
  UInts coefficients_[N];
  Header<Narrow> header_;
  ValueMask<Kind> masked_;
  Values first_;
  bool isVoid_;
};

VKERN_TARGET_END
