#pragma once

#include "zfp/block/Format.h"

namespace vkern::zfp
{

/// Past this every block of every type is whole, and further bits would only be padding.
inline constexpr int kHighestRate = 128;

/// ZFP's own settings for one stream. The factories round as libzfp does.
struct Parameters
{
  int dims = 3;
  int blockBits = 0; // zero where blocks vary in length
  int precision = 64;
  int lowestExponent = kLowestExponent;
  bool isReversible = false;

  /// Rounds coefficients to their last plane, where libzfp cuts them off. The stream is read as
  /// usual, with smaller errors, but its bytes are not those that libzfp would write.
  bool rounds = false;

  /// Throws InputError for a rate that gives no stream.
  static Parameters fixedRate(double rate, ScalarType type, int dims);
  static Parameters fixedPrecision(int precision, int dims) { return { dims, 0, precision }; }
  static Parameters fixedAccuracy(double tolerance, int dims);
  static Parameters lossless(int dims) { return { dims, 0, 64, kLowestExponent, true }; }

  double rate() const { return static_cast<double>(blockBits) / valuesPerBlock(dims); }
  int mostBlockBits(ScalarType type) const;

  /// Throws InputError unless these can code an array of that type and size.
  void validate(ScalarType type, const Index3& size) const;
};

/// Calls `function` with a zero of `type`, which is one of ZFP's four.
template <class Function>
decltype(auto) visitCodable(ScalarType type, Function&& function)
{
  return visitAmong<float, double, std::int32_t, std::int64_t>(type, function);
}

/// Integers are coded as integers of 32 or 64 bits without loss, and else as floating values.
ScalarType codedTypeOf(ScalarType type, bool isLossless);

} // namespace vkern::zfp
