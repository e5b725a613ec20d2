// Numbers the values that are stored as they are, in the place of a residual.
#pragma once

#include "core/Fills.h"
#include "core/View.h"

namespace vkern::pyramid
{

/// The residuals of one type of arithmetic, and the two numbers that stand for a literal.
template <class Real>
struct Symbols
{
  using Type = std::conditional_t<sizeof(Real) == 4, std::int16_t, std::int64_t>;

  /// The type in which symbols are worked on.
  using Int = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

  static constexpr Type kLargest = sizeof(Real) == 4 ? 32766 : std::int64_t{ 1 } << 48;

  /// This value is zero, and later values are predicted from it.
  static constexpr Type kZero = -kLargest - 1;

  /// This value is restored after all others, and its prediction stands in for it until then.
  static constexpr Type kLiteral = -kLargest - 2;
};

/// Gives each literal a code. Small codes take few bits, so the fill values come first.
struct Literals
{
  static constexpr int kCodesAfterFills = 9;

  Literals() = default;
  Literals(ScalarType type, const Fills& fills);

  VKERN_HOST_DEVICE int zeroCode() const { return fillCount; }

  /// The value's own bits follow this code.
  VKERN_HOST_DEVICE int rawCode() const { return fillCount + 2; }

  /// Each literal of the run has a code of its own after this one.
  VKERN_HOST_DEVICE int mixedCode() const { return fillCount + 3; }

  VKERN_HOST_DEVICE int codeCount() const { return fillCount + kCodesAfterFills; }

  /// Returns the code of a value for which the symbol is kLiteral.
  VKERN_HOST_DEVICE int codeOf(std::uint64_t value) const
  {
    for (int code = 0; code < codeCount(); ++code)
    {
      if (bits[code] == value && code != zeroCode() && code != rawCode() && code != mixedCode())
      {
        return code;
      }
    }
    return rawCode();
  }

  VKERN_HOST_DEVICE std::uint64_t load(const View& view, const Index3& position) const
  {
    return valueBytes == 4 ? *view.at<std::uint32_t>(position)
      : valueBytes == 8    ? *view.at<std::uint64_t>(position)
      : valueBytes == 2    ? *view.at<std::uint16_t>(position)
                           : *view.at<std::uint8_t>(position);
  }

  VKERN_HOST_DEVICE void store(const View& view, const Index3& position, std::uint64_t value) const
  {
    valueBytes == 4     ? *view.at<std::uint32_t>(position) = value
      : valueBytes == 8 ? *view.at<std::uint64_t>(position) = value
      : valueBytes == 2 ? *view.at<std::uint16_t>(position) = value
                        : *view.at<std::uint8_t>(position) = value;
  }

  int valueBytes = 0;
  int fillCount = 0;
  std::uint64_t bits[kMaxFills + kCodesAfterFills] = {};
};

} // namespace vkern::pyramid
