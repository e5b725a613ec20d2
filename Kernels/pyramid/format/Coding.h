// Defines the constants with which one component of an array is coded, and derives them from the
// errors that it may have.
#pragma once

#include "core/Fills.h"
#include "core/ScalarType.h"

#include <limits>
#include <optional>

namespace vkern::pyramid
{

/// Holds what the coded values must keep. A value between `lowest` and `highest` is off by at most
/// `bound`. Zero, those two values, the `fills` and all other values come back bit for bit.
struct Limits
{
  double lowest = 0;
  double highest = 0;
  double bound = 0;
  Fills fills{};

  /// If this is above zero, a value is also off by at most this share of itself, or else of the
  /// largest magnitude in its block. That second limit never goes below `noiseFloor`.
  double share = 0;
  bool isShareOfBlock = false;
  double noiseFloor = 0;
  double smallestMagnitude = 0; // among the values that are not zero

  /// All values between `lowest` and `highest` are whole numbers, and must stay so.
  bool isWhole = false;

  /// The values are kept exactly, and may be too large for any scale. A chunk has few of them.
  bool needsPalettes = false;

  /// A decoded value depends neither on its neighbours nor on its place, unless the step of its
  /// block is halved. This costs size at coarse bounds.
  bool roundsAlone = false;
};

/// Values are predicted and rounded on a scale on which the step is one.
enum class Scale : std::uint8_t
{
  Linear,
  Logarithmic, // but linear near zero and above a knee
  Whole        // whole numbers, without loss
};

/// The numbers that take a value from its scale. A chunk in a file stores them in this order.
template <class Real>
struct Unscaling
{
  Real lowest;
  Real highest;
  Real scaledLowest;
  Real scaledHighest;
  Real step;
  Real offset;

  // Only the logarithmic scale has these. Its two knees bound the part that is not linear.
  Real lowStep;
  Real scaledLowKnee;
  Real logOfLowKnee;
  Real octavesPerStep;
  Real scaledHighKnee;
  Real highKnee;

  /// In a block whose step is halved, no value is further from zero than this many such steps.
  Real stepsInBlock;
};

/// Describes the arithmetic of a component, which is all that the decoder needs.
struct Coding
{
  /// Returns nothing if the bound is too fine for the type, so that lossless coding suits better.
  static std::optional<Coding> of(ScalarType type, const Limits& limits);

  ScalarType type = ScalarType::Float32;

  /// The arithmetic is in double with 64-bit residuals, and not in float with 16-bit ones.
  bool isWide = false;
  Scale scale = Scale::Linear;
  bool roundsToWhole = false;

  /// Blocks of small values get a finer step.
  bool halvesSteps = false;

  /// These are exact in the type of the arithmetic.
  Unscaling<double> unscaling{};

  /// The encoder checks every value against these. The decoder reads only `fills` and
  /// `roundsAlone`.
  Limits limits{};
};

} // namespace vkern::pyramid
