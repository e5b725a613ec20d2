// Declares the kernels that each target implements for Codec.cxx.
#pragma once

#include "exec/Dispatch.h"
#include "zfp/codec/Codec.h"

namespace vkern::zfp
{

/// Returns whether the encoder also checks the guarantee. It cannot at a fixed rate, where a block
/// may end within a plane, so that only decoding its bits reveals its values.
inline bool verifiesWhileEncoding(const Coding& coding)
{
  return coding.guarantee && coding.parameters.blockBits == 0;
}

/// Returns whether the GPU needs a second pass to join the groups.
inline bool needsPacking(const Parameters& parameters)
{
  return parameters.blockBits == 0;
}

template <Target>
void encodeOn(const View& values, const Coding& coding, const Records& stream,
  const Verification& verification, void* workspace, gpu::Stream queue);

/// Decodes the stream, compares the result with `values`, and writes the patches.
template <Target>
void verifyOn(const View& values, const Coding& coding, const Records& stream,
  const Verification& verification, gpu::Stream queue);

template <Target>
void decodeOn(const Records& stream, const Records& patches, const Coding& coding,
  const View& values, gpu::Stream queue);

/// Returns the size of the GPU workspace for packing `groups` groups of at most `groupBytes` each.
Index packingBytes(Index groups, Index groupBytes);

/// Bundles the compile-time parameters of a kernel: value type, dimensions and lossless mode.
template <class ScalarOfBlock, int Dims, bool IsReversible>
struct BlockKind
{
  using Scalar = ScalarOfBlock;
  static constexpr int kDims = Dims;
  static constexpr int kValues = valuesPerBlock(Dims);
  static constexpr bool kIsReversible = IsReversible;
  static constexpr bool kTakesGuarantee = std::is_floating_point_v<Scalar> && !IsReversible;

  static TypedGuarantee<Scalar> guaranteeOf(const Coding& coding)
  {
    if constexpr (kTakesGuarantee)
    {
      return coding.guarantee ? TypedGuarantee<Scalar>(*coding.guarantee)
                              : TypedGuarantee<Scalar>();
    }
    return {};
  }
};

/// Calls `function` with the BlockKind of an array.
template <class Function>
void visitBlockKind(ScalarType type, const Parameters& parameters, Function&& function)
{
  const auto withDims = [&](auto zero, auto isReversible)
  {
    using Scalar = decltype(zero);
    constexpr bool kIsReversible = decltype(isReversible)::value;
    switch (parameters.dims)
    {
      case 1:
        return function(BlockKind<Scalar, 1, kIsReversible>{});
      case 2:
        return function(BlockKind<Scalar, 2, kIsReversible>{});
      default:
        return function(BlockKind<Scalar, 3, kIsReversible>{});
    }
  };
  visitCodable(type,
    [&](auto zero)
    {
      parameters.isReversible ? withDims(zero, std::true_type{})
                              : withDims(zero, std::false_type{});
    });
}

} // namespace vkern::zfp
