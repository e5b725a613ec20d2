// Defines the constants of the ZFP stream format, which is the work of Peter Lindstrom and
// colleagues at LLNL.
//
// An array is cut into blocks of four values a side, which are stored with x varying fastest. A
// coded block consists of:
//
//   a header      see LossyTransform.h and ReversibleTransform.h
//   bit planes    of the transformed values, most significant first (see PlaneCoder.h)
//
// In fixed-rate mode a block is cut off, or padded with zeros, at a fixed number of bits. In the
// other modes the header and the parameters give the number of planes.
#pragma once

#include "core/Box.h"
#include "core/ScalarType.h"

#include <limits>

namespace vkern::zfp
{

/// A stream fills each word from the lowest bit up, and its last word is padded with zeros.
using StreamWord = std::uint64_t;
inline constexpr int kStreamWordBits = 64;

inline constexpr int kBlockSide = 4;

/// No bit plane is coded below this power of two.
inline constexpr int kLowestExponent = -1074;

VKERN_HOST_DEVICE constexpr int valuesPerBlock(int dims)
{
  return 1 << (2 * dims);
}

VKERN_HOST_DEVICE constexpr Index3 blocksOf(const Index3& size)
{
  return { ceilDiv(size[0], kBlockSide), ceilDiv(size[1], kBlockSide),
    ceilDiv(size[2], kBlockSide) };
}

template <class Scalar>
struct Traits
{
  static constexpr bool kFloating = std::is_floating_point_v<Scalar>;
  static constexpr int kPlanes = 8 * sizeof(Scalar);
  using UInt = std::conditional_t<kPlanes == 32, std::uint32_t, std::uint64_t>;
  using Int = std::make_signed_t<UInt>;

  static constexpr int kMantissaBits = std::numeric_limits<Scalar>::digits - 1;
  static constexpr int kExponentBias = std::numeric_limits<Scalar>::max_exponent - 1;
  static constexpr int kHeaderBits = kFloating ? kPlanes - kMantissaBits : 0;
};

/// Returns the index in the block (x + 4 y + 16 z) of the coefficient that comes at position `rank`
/// in coding order.
template <int Dims>
VKERN_HOST_DEVICE constexpr int coefficientAt(int rank)
{
  constexpr std::uint8_t kSquare[] = { 0, 1, 4, 5, 2, 8, 6, 9, 3, 12, 10, 7, 13, 11, 14, 15 };
  constexpr std::uint8_t kCube[] = { 0, 1, 4, 16, 20, 17, 5, 2, 8, 32, 21, 6, 18, 24, 9, 33, 36, 3,
    12, 48, 22, 25, 37, 40, 34, 10, 7, 19, 28, 13, 49, 52, 41, 38, 26, 23, 29, 53, 11, 35, 44, 14,
    50, 56, 42, 27, 39, 45, 30, 54, 57, 60, 51, 15, 43, 46, 58, 61, 55, 31, 62, 59, 47, 63 };
  return Dims == 3 ? kCube[rank] : Dims == 2 ? kSquare[rank] : rank;
}

} // namespace vkern::zfp
