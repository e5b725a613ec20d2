// How the grids of a dataset form one volume, and which grid owns each point or cell.
#pragma once

#include "Grid/Volume.h"
#include "source/Exchange.h"

#include <vtkUnsignedCharArray.h>

#include <optional>

namespace vkern
{

/// Describes the points or the cells of one grid. Boxes are in the lattice's indices if the grids
/// tile a lattice, and otherwise in the indices of the grid's extent.
struct OwnedPiece : PieceExtent
{
  vtkDataSet* grid;

  /// Holds the grid's ghostFlagsOf(), and also marks entries of other pieces that boxes cannot
  /// describe. The array is null if nothing in `real` is marked, or if the grid is a stand-in.
  vtkSmartPointer<vtkUnsignedCharArray> ghosts{};

  bool isHere() const { return rankOf(grid) == kHere; }
};

struct BlockOwnership
{
  bool isOfCells;

  /// The pieces are in the order of the grids.
  std::vector<OwnedPiece> pieces{};

  /// Has a value only if the owned boxes tile one box of one lattice.
  std::optional<Box> whole{};

  /// Is true if the pieces lie on one lattice, and the owned boxes hold no place twice.
  bool isSharedByBoxes = false;

  /// Is true if pieces on one lattice share more than a face, without being marked as ghosts.
  bool hasOverlaps = false;

  /// Is true if finer AMR levels cover some entries.
  bool isRefined = false;

  Ranks ranks{};

  /// Returns the number of points or cells on all ranks, each counted once. Collective.
  Index entryCount() const;

  /// Returns whether a piece on any rank has `ghosts`. Collective.
  bool hasMarks() const;

  /// Return the bits of `ghosts` that mark an entry as another piece's, and as blanked.
  std::uint8_t foreignBits() const;
  std::uint8_t hiddenBits() const;
};

/// Decides which grid owns each entry. `grids` are the grids of `volume`, and must not be empty.
/// They are placed by their coordinates, so each extent may start at zero. Collective.
BlockOwnership ownershipOf(vtkDataObject* volume, const DistributedBlocks& grids, bool ofCells);

/// Returns the extent of each piece if several pieces tile one box, and otherwise none.
std::vector<PieceExtent> extentsOf(const BlockOwnership& ownership);

} // namespace vkern
