// The header of a standard zfp stream, as the zfp tool, zfpy and H5Z-ZFP write it.
//
//   32 bits   'z', 'f', 'p' and the codec's version
//   52 bits   type, number of dimensions, and 48 bits shared among the lengths
//   12 bits   a common mode, or all ones and 52 more for any other
#pragma once

#include "zfp/block/Parameters.h"

namespace vkern::zfp
{

/// libzfp's four settings, which span all its modes.
struct StreamMode
{
  static constexpr int kNoMostBits = 16658;

  int fewestBits = 1;
  int mostBits = kNoMostBits;
  int precision = 64;
  int lowestExponent = kLowestExponent; // below that, the stream is reversible

  static StreamMode of(const Parameters& parameters);
};

struct StreamFormat
{
  ScalarType type = ScalarType::Float32;
  int dims = 1;
  Index3 size{ 1, 1, 1 };
  StreamMode mode{};
  Index fourthLength = 1; // Only Stream4D decodes a stream of four dimensions.

  /// Returns the format for an array of `size`. Axes of length one are left out, unless the
  /// parameters count them.
  static StreamFormat of(ScalarType type, const Index3& size, const Parameters& parameters);

  /// Returns the parameters that decode the stream's blocks once a StreamRuler has found them.
  /// Throws InputError for a mode that has no such parameters.
  Parameters parameters() const;
};

struct StreamHeader
{
  /// Returns whether the bytes begin as a header does.
  static bool begins(const void* bytes, Index count);

  /// Throws InputError for a header that is cut short, foreign or of more than `mostDims`
  /// dimensions.
  static StreamHeader read(const void* bytes, Index count, int mostDims = 3);

  /// Throws InputError for a size that a header cannot hold.
  static StreamHeader of(const StreamFormat& format);

  StreamFormat format;
  int bits = 0;
  StreamWord words[4] = {}; // the last is spare
};

} // namespace vkern::zfp
