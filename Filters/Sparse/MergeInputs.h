// The two grids of a merge, as inputs on the pieces of the first.
#pragma once

#include "SparseData/SparseVolume.h"
#include "sparse/VolumeMerge.h"

namespace vkern
{

/// Holds the sparse arrays on the points or the cells of one grid. Construction is collective.
struct Side
{
  Side() = default;
  Side(vtkDataObject* volume, const DistributedBlocks& grids, bool ofCells, Backend backend);

  BlockOwnership ownership{};
  Maps maps;
  vtkDataSetAttributes* labels = nullptr; // null if there is no sparse array
};

/// Has an entry for each piece of the first grid.
using Inputs = std::vector<std::optional<sparse::MergeInput>>;

/// Throws InputError unless both sizes are longer than one on the same axes.
void requireSameAxes(const Index3& first, const Index3& second);

/// Returns the covers of all ranks' pieces without their ghosts, each moved by `moveOf` if that is
/// given. Collective.
std::vector<sparse::Cover> coversOf(const Side& side, const Ranks& ranks,
  const std::function<Index3(std::size_t piece)>& moveOf = {});

std::set<std::string> namesIn(const std::vector<sparse::Cover>& covers);

/// Returns an input for each of the side's own `pieces` pieces.
Inputs inputsOf(const Side& side, std::size_t pieces, bool dropsBlanked);

/// Returns the other grid on each piece of `ownership`, where the two grids are split differently.
/// With `mustFit`, an active voxel outside the lattice is an InputError. Collective.
Inputs cutToFit(const Side& other, const BlockOwnership& ownership, bool mustFit);

} // namespace vkern
