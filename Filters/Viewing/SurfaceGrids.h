// Describes the grids of a dataset to the contour kernels.
#pragma once

#include "Viewing/Lattice.h"
#include "contour/Field.h"

namespace vkern
{

/// Grids that tile one lattice become one grid, in which each rank has its own cells. Otherwise
/// each grid on this rank stands alone.
class SurfaceGrids
{
public:
  struct Options
  {
    bool hasCellArrays = false;
    bool needsGradients = false;

    /// The centres of the cells serve as points, and the inner points as cells.
    bool isDual = false;
  };

  /// `all` are grids of `data`, and must not be empty. Collective.
  SurfaceGrids(vtkDataObject* data, const DistributedBlocks& all, const Options& options);

  /// Returns a reader for each of `grids`, of an array that all the dataset's grids have. If it
  /// `staysOnGpu`, a plain array leaves a copy there, for which the GPU must read all of it.
  /// Collective.
  std::vector<BoxReader> readersOf(const VolumeArray& array, bool staysOnGpu) const;

  /// These have no arrays until the caller adds some.
  std::vector<contour::Grid> grids;

  /// Is Float32 unless that is too coarse for a grid on some rank.
  ScalarType positionType = ScalarType::Float32;

private:
  std::vector<BoxReader> readersOf(const Sources& sources, bool ofCells) const;
  std::vector<Piece> piecesOnLattice(const Sources& sources, bool ofCells) const;

  /// Returns the cells in which a grid's rank looks for the surface, if the grids tile a lattice.
  std::vector<Box> cellsOf(std::size_t grid) const;
  contour::Grid wholeLattice() const;
  contour::Grid alone(std::size_t grid) const;
  void addBlanks(bool ofCells);

  Lattice lattice_;
  Options options_;
  bool isTiled_;
  std::vector<std::size_t> here_;
};

} // namespace vkern
