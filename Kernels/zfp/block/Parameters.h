#pragma once

#include "zfp/block/Format.h"

namespace vkern::zfp
{

/// At this many bits per value, a block of any type is coded in full. More would only be padding.
inline constexpr int kHighestRate = 128;

/// Holds ZFP's settings for one stream. The factory functions round their arguments as libzfp does.
struct Parameters
{
  int dims = 3;
  int blockBits = 0; // zero where blocks vary in length
  int precision = 64;
  int lowestExponent = kLowestExponent;
  bool isReversible = false;

  /// Throws InputError if `rate` is outside ZFP's range.
  static Parameters fixedRate(double rate, ScalarType type, int dims);
  static Parameters fixedPrecision(int precision, int dims) { return { dims, 0, precision }; }
  static Parameters fixedAccuracy(double tolerance, int dims);
  static Parameters lossless(int dims) { return { dims, 0, 64, kLowestExponent, true }; }

  double rate() const { return static_cast<double>(blockBits) / valuesPerBlock(dims); }
  int mostBlockBits(ScalarType type) const;

  /// Throws InputError unless these parameters can code an array of the given type and size.
  void validate(ScalarType type, const Index3& size) const;
};

/// Calls `function` with a zero of `type`, which must be one of the four types that ZFP codes.
template <class Function>
decltype(auto) visitCodable(ScalarType type, Function&& function)
{
  return visitAmong<float, double, std::int32_t, std::int64_t>(type, function);
}

/// Returns the type in which ZFP codes an array of `type`. Integers become 32-bit or 64-bit
/// integers in the lossless mode, and floating-point values in the other modes.
ScalarType codedTypeOf(ScalarType type, bool isLossless);

} // namespace vkern::zfp
