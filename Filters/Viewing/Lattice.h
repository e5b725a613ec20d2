// Grids that tile one lattice, and the coarser grids that can be made of them.
#pragma once

#include "Arrays/ArraySelection.h"
#include "Grid/BlockOwnership.h"
#include "downsample/Downsample.h"

namespace vkern
{

/// Boxes count from the lattice's first point or cell.
class Lattice
{
public:
  /// `grids` are grids of `data`, and must not be empty. Collective.
  Lattice(vtkDataObject* data, const DistributedBlocks& grids);

  /// Tells whether the grids tile a box, which the other methods need. If only the points mark the
  /// ghost layers, the cells do not.
  bool isTiled(bool ofCells) const { return points_.whole && ownership(ofCells).whole; }

  const DistributedBlocks& grids() const { return grids_; }
  const BlockOwnership& ownership(bool ofCells) const { return ofCells ? cells_ : points_; }
  Index3 size(bool ofCells) const { return ownership(ofCells).whole.value_or(Box()).size; }

  /// Returns the cells of a grid that are no ghosts. The box is empty if other grids own them all.
  Box cellsOf(std::size_t grid) const;

  /// Returns an array that all grids have.
  reduce::Volume volumeOf(const VolumeArray& array, Backend backend) const;

  /// Returns a volume of bytes that are all one, with the grids' blanks.
  reduce::Volume ones(bool ofCells) const;

  /// Returns each grid's ghost flags, or zeros if it has no marks.
  Sources flags(bool ofCells) const;

  /// Returns the points of a curvilinear grid on this rank, as floats or doubles.
  static std::shared_ptr<const Source> pointArrayOf(vtkDataSet* grid);

  /// These return the points of curvilinear grids in one type, by grid and as a volume. Collective.
  Sources pointArrays() const;
  reduce::Volume positions() const;

  /// Returns a grid without arrays, whose extent is `box` in the lattice that `request` makes of
  /// the points. Each point lies at its sample, or at the centre of its cube if the request has an
  /// operation. A curvilinear grid gets no points.
  vtkSmartPointer<vtkDataSet> coarseGrid(const downsample::Request& request, const Box& box) const;

private:
  reduce::Volume volumeOf(bool ofCells, std::uint8_t blankBits, const Sources& ofGrids) const;

  /// Returns the box of all points of a grid.
  Box pointsOf(std::size_t grid) const;

  DistributedBlocks grids_;
  BlockOwnership points_;
  BlockOwnership cells_;
  std::array<std::vector<double>, 3> coordinates_; // of rectilinear grids
};

/// Makes the grid's ghost array of `hasValue`, whose bytes are zero where an entry is to be
/// blanked.
void addBlanking(vtkDataSet* grid, bool ofCells, vtkDataArray* hasValue);

} // namespace vkern
