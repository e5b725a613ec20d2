// The sparse arrays of a dataset's grids, and the block maps behind them.
#pragma once

#include "Grid/BlockOwnership.h"
#include "sparse/MapExchange.h"
#include "sparse/SparseArray.h"

namespace vkern
{

using SparseForm = std::shared_ptr<const sparse::SparseArray>;

/// Returns an on-demand array with the labels of `like`, and also its VTK type if that suits the
/// form. If `like` is null, the array has the form's name.
vtkSmartPointer<vtkDataArray> newSparseArray(
  const SparseForm& form, ValueRanges measured, vtkDataArray* like, Backend backend);

/// Returns a sparse array with a background of zero, whose active values `combine` computes from
/// those of two sparse sources with one topology. Returns null unless both sources are sparse.
vtkSmartPointer<vtkDataArray> newCombinedArray(const std::shared_ptr<const Source>& first,
  const std::shared_ptr<const Source>& second, const std::string& name, ScalarType type,
  void (*combine)(const Source& first, const Source& second, const Components& result));

/// Returns currentBackingOf() the array if that is sparse, and else null.
SparseForm sparseFormOf(vtkDataArray* array, const Index3& size, Backend backend);

/// Returns the grids that have a sparse array, on any rank. The other grids must not own the points
/// that they share. Collective.
DistributedBlocks sparseAmong(const DistributedBlocks& grids, bool ofCells);

using Maps = std::vector<std::optional<sparse::BlockMap>>;

/// Returns for each piece all its sparse arrays on one topology, whose domain is the piece's. A
/// piece without sparse arrays has no map. Each channel has the fill values that its array carries.
Maps mapsOf(const BlockOwnership& ownership, Backend backend);

/// Tells whether all pieces have the same sparse arrays, in blocks of one size. Collective.
bool areAlike(const BlockOwnership& ownership, const Maps& maps);

/// Makes each channel an array of `attributes`, in the place of any array of that name. A new array
/// takes its labels from `others`, which may be null. Each array carries its channel's fill values.
void addChannels(const sparse::BlockMap& map, vtkDataSetAttributes* attributes,
  vtkDataSetAttributes* others, Backend backend);

/// Returns the active voxels that the piece owns, and whose ghost flags have none of `bits`. The
/// map's domain must be the piece's.
sparse::HeldMap heldPartOf(
  const std::optional<sparse::BlockMap>& map, const OwnedPiece& piece, std::uint8_t bits);

/// Removes from each map the voxels that its piece does not own. A shared point that is active in
/// any piece stays in one of them. Collective.
void keepOwnedParts(Maps& maps, const BlockOwnership& ownership, std::uint8_t bits);

/// Gives the grids sparse arrays of their own, so that expanding them leaves other datasets' alone.
void unshareSparseArrays(const std::vector<vtkDataSet*>& grids, Backend backend);

/// Throws InputError for a sparse array that would not fit into memory.
void requireExpandable(const std::vector<vtkDataSet*>& grids);

} // namespace vkern
