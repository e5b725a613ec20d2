#pragma once

#include "Sparse/MergeFormats.h"
#include "Sparse/MergeInputs.h"

namespace vkern
{

/// Merges two sparse grids on one piece, which must have at least one of the two inputs.
struct PieceMerge
{
  PieceMerge(const OwnedPiece& piece, const std::optional<sparse::MergeInput>& own,
    const std::optional<sparse::MergeInput>& other);

  Workload workload() const;

  /// Any thread may call this.
  sparse::MergeResult run(sparse::Overlay overlay, sparse::Operation operation,
    const MergeFormats& formats, Backend backend, const Progress& progress) const;

  /// Unblanks the voxels of the first input for which the second has values. They stay blanked if
  /// the grid has other arrays than those of `result`, since those arrays have no value there.
  void unblankWhereFilled(const sparse::BlockMap& result, bool ofCells) const;

  vtkDataSet* grid;
  sparse::MergeInput first;
  sparse::MergeInput second;
};

} // namespace vkern
