// Compresses whole arrays, with all cores or the GPU. docs/compression.md has each mode's promise.
#pragma once

#include "measure/Comparison.h"
#include "source/Piece.h"
#include "zfp/storage/CompressedArray.h"

namespace vkern::zfp
{

enum class Mode : std::uint8_t
{
  ErrorBound,
  FixedRate,
  FixedAccuracy,
  FixedPrecision,
  Lossless
};

/// Returns ZFP's own settings for a mode. Error Bound starts from the settings of Fixed Accuracy.
Parameters parametersOf(Mode mode, double parameter, ScalarType type, int dims);

struct Request
{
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

  /// Is empty, or has for each piece the values on which Error Bound chooses its tolerances. For an
  /// entry without values, the piece itself is used.
  std::vector<Piece> tuningPieces = {};
};

struct CompressedPiece
{
  /// The coded blocks, which may reach beyond the piece. Null if this rank has coded nothing.
  std::shared_ptr<const CompressedArray> array;

  /// Reads as the piece now does. Null for another rank's piece.
  std::shared_ptr<const Source> source;

  /// Every value is measured, but only the values that the piece owns add to the squared error.
  Comparison comparison;
  Backend backend{};

  /// The bytes of `source`, without the blocks that another piece counts.
  Index countedBytes = 0;

  /// The fill values of the whole array: listed, carried and found.
  Fills fills{};

  /// Has each component's guarantee if the values were rounded and then coded losslessly.
  std::vector<ErrorGuarantee> rounding{};
};

/// Compresses the pieces of one array. Each must be a whole source, and all must have one type and
/// component count. Ranges and fill values are found over all pieces together. Beside the result,
/// this needs memory only for the tiles in flight. Collective.
std::vector<CompressedPiece> compress(const std::vector<Piece>& pieces, const Request& request,
  Backend backend, const Progress& progress = {}, const PieceLayout& layout = {});

/// Returns what compress() would promise for each component, or nothing if it would be lossless.
/// Collective.
std::vector<ErrorGuarantee> guaranteesOf(
  const std::vector<Piece>& pieces, const Request& request, const Ranks& ranks);

} // namespace vkern::zfp
