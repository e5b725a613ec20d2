// Chooses which part of a volume to show, and how finely.
#pragma once

#include "Grid/GridPoints.h"
#include "Viewing/Lattice.h"

namespace vkern
{

/// A box of the lattice that has every factor-th point.
struct Level
{
  downsample::Cubes points;
  downsample::Cubes values; // those of the points, or of the cells
  Box box;                  // of coarse points

  Index3 factors() const
  {
    return perAxis([&](int axis) { return points[axis].factor; });
  }

  /// Tells whether this level has all that `other` has, and is as fine.
  bool covers(const Level& other) const
  {
    return factors() == other.factors() && box.contains(other.box);
  }
};

/// Knows the geometry of one array's volume. It needs neither the data nor other ranks.
class Levels
{
public:
  /// The lattice must be of images or rectilinear grids, with two points or more on each axis.
  Levels(const Lattice& lattice, const VolumeArray& array);

  Box whole() const { return { {}, size_ }; }
  const std::array<double, 6>& bounds() const { return bounds_; }

  /// Returns a box around the points in view, which is empty if there are none. `toClip` is the 4x4
  /// matrix, row by row, that takes positions to clip coordinates.
  Box partInView(const std::array<double, 16>& toClip) const;

  /// Returns the finest level of `part` whose values fit into `bytes`, and into a 3D texture.
  Level finest(const Box& part, Index bytes) const;

private:
  Levels(vtkDataSet* outline, const VolumeArray& array);

  Level levelOf(const Box& part, Index factor) const;
  void addVisible(const Box& points, const std::array<double, 16>& toClip, Box& visible) const;

  Index3 size_;
  GridPoints positions_;
  std::array<double, 6> bounds_{};
  bool isOfCells_;
  Index tupleBytes_;
};

} // namespace vkern
