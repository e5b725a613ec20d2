// Describes a grid, and the function on its points whose level set is a surface.
#pragma once

#include "contour/Job.h"
#include "encoding/BoxRanges.h"
#include "encoding/BoxReader.h"

#include <atomic>
#include <optional>

namespace vkern::contour
{

/// The missing values of an array, on all grids that have it.
struct MissingRule
{
  Fills fills;
  bool findsSentinels = false;

  /// Is set if the kernels meet a conventional sentinel that is not among the fill values.
  std::atomic<bool> sawSentinel{ false };
};

struct Array
{
  BoxReader values;
  MissingRule* missing = nullptr; // Without it, only NaN is missing.
};

/// Bytes that mark a point or a cell as blank if they have any of `bits`.
struct Blanking
{
  BoxReader flags;
  std::uint8_t bits;
};

/// A lattice of points. Arrays must have values at the corners of `cells`, and for normals at their
/// neighbours.
struct Grid
{
  Index3 size{};
  std::vector<Box> cells{}; // in which to look for the surface

  /// The point with the coordinates c lies at `origin` plus the sum of c[axis] * axes[axis].
  Double3 origin{};
  std::array<Double3, 3> axes{ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };
  bool isLeftHanded = false;

  /// Each of these must rise or fall. Without them, a point's coordinates are its indices.
  std::array<std::vector<double>, 3> coordinates{};

  /// On a curvilinear grid these are the coordinates, as floats or doubles.
  std::optional<Array> positions{};

  std::optional<Blanking> blankPoints{};
  std::optional<Blanking> blankCells{};

  /// The surface gets these. All grids of a mesh have arrays of the same types, in the same order.
  std::vector<Array> pointArrays{};
  std::vector<Array> cellArrays{};

  /// Returns the readers of those arrays.
  std::vector<const BoxReader*> carriedReaders() const;
};

/// A field refers to its grid, its scalars and their ranges. Boxes are in the grid's points.
class Field
{
public:
  Field(const Grid& grid, const Array& scalars, const BoxRanges& ranges, double isovalue);
  Field(const Grid& grid, const Double3& origin, const Double3& normal);

  /// Lets a plane cut a grid at a face, if it meets none of the grids otherwise. `onAllGrids` is
  /// the range of the plane's function.
  void cutAtFace(const Interval& onAllGrids);

  const Grid& grid() const { return *grid_; }
  const Array* scalars() const { return scalars_; } // null for a plane
  const Plane& plane() const { return plane_; }
  double isovalue() const { return isovalue_; }

  /// Returns the readers of all that decides where the surface lies.
  std::vector<const BoxReader*> readers() const;

  /// Returns an interval that holds the function's values in `box`. It reads no values.
  Interval rangeIn(const Box& box) const;

  bool mayCross(const Interval& range) const
  {
    return range.lowest < isovalue_ && range.highest >= isovalue_;
  }

private:
  Interval coordinatesIn(const Box& box, int axis) const;

  const Grid* grid_;
  const Array* scalars_ = nullptr;
  const BoxRanges* scalarRanges_ = nullptr;
  std::vector<BoxRanges> positionRanges_;
  Plane plane_;
  double isovalue_ = 0;
};

} // namespace vkern::contour
