// Defines the input of reductions, projections and scans: an array in pieces, with its missing
// values and the spacing of its lattice.
#pragma once

#include "measure/FillFinder.h"
#include "reduce/Operand.h"
#include "source/Exchange.h"

namespace vkern::reduce
{

/// Holds the lengths that the entries along one axis stand for: a cell for its width, and a point
/// for half of each cell beside it, which makes sums trapezoidal.
struct Spacing
{
  bool isOfCells = true;
  Index cellCount = 1;
  double width = 1;             // of every cell, unless there are
  std::vector<double> widths{}; // one for each
  Index firstPlace = 0;         // from which places count

  /// Returns the part of an entry's length that a walk along the axis has passed on reaching the
  /// entry.
  double passedAt(Index place, bool isReversed) const;
  double lengthAt(Index place) const;

  enum class Measure : std::uint8_t
  {
    Length,
    Passed
  };

  /// Returns the weights of `count` places from `first` on, in the order of the walk, in memory
  /// that the stage's kernels can read.
  Weights weights(Measure measure, Index first, Index count, bool isReversed, Stage& stage) const;
};

/// A volume's pieces have one type and component count. For a projection or a scan they must tile
/// the volume. All ranks list all pieces.
struct Volume
{
  Index3 size;
  std::vector<Piece> pieces;
  std::array<Spacing, 3> spacing{};
  Ranks ranks{};
  Fills carriedFills{};

  Shape shape() const { return pieces.front().values->shape().withSize(size); }

  /// Returns the shares: the fewest boxes that hold all pieces and that each need the values of
  /// only one rank.
  std::vector<RankBox> shares() const;

  /// Returns the part of the volume in a share that lies on this rank, or in any box whose pieces
  /// are given.
  Volume restrictedTo(const Box& share) const;
  Volume restrictedTo(const Box& box, const std::vector<Piece>& parts) const;
};

/// Returns a volume of one piece, with cells of width one.
Volume volumeOf(std::shared_ptr<const Source> values, Blanks blanks = {});

/// Returns the finder for an array that consists of `volumes`.
FillFinder fillFinderOf(std::vector<Volume> volumes, const Missing& missing);

/// Returns the values of `type` from `lowest` to `highest`.
Bounds boundsIn(ScalarType type, double lowest, double highest);

/// Reads tiles of values together with their flags.
class OperandReader
{
public:
  OperandReader(const Piece& piece, const Fills& fills);

  /// Reads all pieces of the volume as one array.
  OperandReader(const Volume& volume, const Fills& fills);

  const Source& values() const { return *values_; }

  /// Tells whether the GPU reads any tile without copying it.
  bool liesOnDevice() const;

  /// Returns an operand for each component.
  std::vector<Operand> read(const Box& box, Stage& stage) const;

  /// Returns an operand with the type, size and fill values that read() would give, but without
  /// data.
  Operand withoutValues(const Box& box) const;

private:
  void addFills(const Fills& fills, std::uint8_t missingBits);

  std::shared_ptr<const Source> values_;
  std::shared_ptr<const Source> flags_;
  Operand withoutViews_;
};

} // namespace vkern::reduce
