// Says how an array is to be compressed, and what came of it. docs/modes.md has each mode's
// promise.
#pragma once

#include "encoding/EncodedSource.h"
#include "measure/Comparison.h"

namespace vkern
{

enum class Mode : std::uint8_t
{
  ErrorBound,
  FixedRate,
  FixedAccuracy,
  FixedPrecision,
  Lossless,
  PointwiseBound
};

struct Request
{
  /// Returns whether the mode is Error Bound or Pointwise Bound.
  bool isBounded() const { return mode == Mode::ErrorBound || mode == Mode::PointwiseBound; }

  Mode mode = Mode::ErrorBound;

  /// Holds the mode's bound, rate, tolerance or precision.
  double parameter = 1e-4;
  bool isRelative = true;
  bool lossyIntegers = false;

  /// These numbers stand for a missing value. They are compared in the array's own type.
  std::vector<double> fills = {};
  bool findsSentinels = true;

  /// The fill values that the array has already.
  Fills carriedFills = {};

  /// A relative Error Bound also limits each error to 100 times its share of the value, or in an
  /// array of both signs of the largest magnitude in the value's block.
  bool protectsSmallValues = true;

  /// That limit, and the one of Pointwise Bound, need not go below this error.
  double noiseFloor = 0;
};

/// Why a bounded mode has coded an array, or some of its components, without loss.
enum class Exactness : std::uint8_t
{
  None,
  WholeNumbers,
  BoundTooFine
};

struct CompressedPiece
{
  /// The coded values, which may reach beyond the piece. Null if this rank has coded nothing.
  std::shared_ptr<const EncodedSource> array;

  /// Reads as the piece now does. Null for another rank's piece.
  std::shared_ptr<const Source> source;

  /// Every value is measured, but only the values that the piece owns add to the squared error.
  Comparison comparison;
  Backend backend{};

  /// The bytes of `source`, without the blocks or chunks that another piece counts.
  Index countedBytes = 0;

  /// The fill values of the whole array: listed, carried and found.
  Fills fills{};

  /// The largest error that is promised for any component, and the bits per value of a fixed rate.
  /// Each is NaN where the mode has none.
  double bound = std::numeric_limits<double>::quiet_NaN();
  double rate = std::numeric_limits<double>::quiet_NaN();

  Exactness exactness = Exactness::None;
};

} // namespace vkern
