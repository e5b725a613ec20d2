// The sparse arrays of a dataset's grids, and the block maps behind them.
#pragma once

#include "Grid/BlockOwnership.h"
#include "sparse/MapExchange.h"
#include "sparse/SparseArray.h"

namespace vkern
{

using SparseForm = std::shared_ptr<const sparse::SparseArray>;

/// An on-demand array with the form's name, and with the labels of `like`, whose VTK type it also
/// has if that suits the form. `like` may be null.
vtkSmartPointer<vtkDataArray> newSparseArray(
  const SparseForm& form, Comparison measured, vtkDataArray* like, Backend backend);

/// Null unless the array, which lies on a lattice of `size`, is or was sparse. One that has been
/// expanded may have been written to, so it is read again: the voxels that were active are, and so
/// is any other that now differs from the background.
SparseForm sparseFormOf(vtkDataArray* array, const Index3& size, Backend backend);

/// Those with a sparse array, on any rank. The others must not own the points that they share.
DistributedBlocks sparseAmong(const DistributedBlocks& grids, bool ofCells);

using Maps = std::vector<std::optional<sparse::BlockMap>>;

/// For each piece, all its sparse arrays on one topology, whose domain is the piece's. Nothing if
/// it has none. Each channel has the fill values that its array carries.
Maps mapsOf(const BlockOwnership& ownership, Backend backend);

/// Tells whether all pieces have the same sparse arrays, in blocks of one size. Collective.
bool areAlike(const BlockOwnership& ownership, const Maps& maps);

/// Makes each channel an array of the grid, in the place of the one of its name. A new one takes
/// its labels from `others`, which may be null. Each array carries its channel's fill values.
void addChannels(const sparse::BlockMap& map, vtkDataSetAttributes* attributes,
  vtkDataSetAttributes* others, Backend backend);

/// The active voxels that the piece speaks for, and whose ghost flags have none of `bits`. The
/// map's domain is the piece's.
sparse::HeldMap heldPartOf(
  const std::optional<sparse::BlockMap>& map, const OwnedPiece& piece, std::uint8_t bits);

/// Removes from each map the voxels that its piece does not speak for. A shared point that is
/// active in any piece stays in one of them. Collective.
void keepOwnedParts(Maps& maps, const BlockOwnership& ownership, std::uint8_t bits);

/// As runOnPieces(), for work that calls sparse::runInSpace(). That counts on having the GPU's room
/// to itself, so only the CPU takes pieces side by side.
void runOnMaps(Backend requested, std::vector<Workload> pieces, const Progress& progress,
  const std::function<void(std::size_t piece, Backend, const Progress&)>& work);

/// Gives the grids sparse arrays of their own, so that expanding them leaves other datasets' alone.
void unshareSparseArrays(const std::vector<vtkDataSet*>& grids, Backend backend);

/// Throws InputError for a sparse array that would not fit into memory.
void requireExpandable(const std::vector<vtkDataSet*>& grids);

} // namespace vkern
