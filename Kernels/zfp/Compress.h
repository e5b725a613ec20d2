// Compresses whole arrays, with all cores or the GPU. docs/compression.md has each mode's promise.
#pragma once

#include "measure/Comparison.h"
#include "zfp/BlockAlignedPiece.h"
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

/// ZFP's own settings for a mode. Error Bound starts from those of Fixed Accuracy.
Parameters parametersOf(Mode mode, double parameter, ScalarType type, int dims);

struct Request
{
  Mode mode = Mode::ErrorBound;

  /// The bound, rate, tolerance or precision.
  double parameter = 1e-4;
  bool isRelative = true;
  bool lossyIntegers = false;

  /// Numbers that stand for a missing value, compared in the array's own type.
  std::vector<double> fills = {};
  bool findsSentinels = true;

  /// The fill values that the array has already.
  Fills carriedFills = {};
};

/// A part of an array, on a grid of its own. All have one type and component count.
struct Piece
{
  std::shared_ptr<const Source> source;
  Blanks blanks = {};

  /// The piece that this one is a sample of, for which Error Bound then chooses its tolerances.
  std::shared_ptr<const Piece> whole = {};
};

struct CompressedPiece
{
  /// Of the piece's hull. Null for another rank's piece.
  std::shared_ptr<const CompressedArray> array;

  /// Measured on every value. The sum of the errors is that of the values that the piece owns.
  Comparison comparison;
  Backend backend;

  /// The piece's own box of the array.
  std::shared_ptr<const Source> shown{};

  /// Without the blocks that another piece counts.
  Index countedBytes = 0;

  /// The fill values of the whole array: listed, carried and found.
  Fills fills{};
};

/// How pieces make one array. All ranks list all pieces.
struct PieceLayout
{
  Ranks ranks{};

  /// For each piece if they tile a lattice, and else none.
  std::vector<Footprint> footprints{};
};

/// Ranges and fill values are those of all pieces together. Beside the result, this needs only the
/// pipeline's tiles.
std::vector<CompressedPiece> compress(const std::vector<Piece>& pieces, const Request& request,
  Backend backend, const Progress& progress = {}, const PieceLayout& pieceLayout = {});

/// Returns what compress() would promise for each component, or nothing if it would be lossless.
/// Collective.
std::vector<ErrorGuarantee> guaranteesOf(
  const std::vector<Piece>& pieces, const Request& request, const Ranks& ranks);

} // namespace vkern::zfp
