// Compresses whole arrays, with all cores or the GPU. docs/compression.md has each mode's promise.
#pragma once

#include "measure/Comparison.h"
#include "zfp/CompressedArray.h"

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
};

/// A part of an array, on a grid of its own. All have one type and component count.
struct Piece
{
  std::shared_ptr<const Source> source;
  Blanks blanks = {};
};

struct CompressedPiece
{
  std::shared_ptr<const CompressedArray> array;
  Comparison comparison; // measured on every value
  Backend backend;
};

/// Ranges and fill values are those of all pieces together. Beside the result, this needs only the
/// pipeline's tiles. Error Bound, and arrays of other than ZFP's types, must lie in host memory.
std::vector<CompressedPiece> compress(const std::vector<Piece>& pieces, const Request& request,
  Backend backend, const Progress& progress = {});

} // namespace vkern::zfp
