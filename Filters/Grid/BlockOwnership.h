// How the grids of a dataset form one volume, and which of them speaks for each point or cell.
#pragma once

#include "Grid/Volume.h"
#include "source/Exchange.h"

#include <vtkUnsignedCharArray.h>

#include <optional>

namespace vkern
{

/// The points or the cells of one grid. Boxes are in the lattice's indices if the grids tile one,
/// and otherwise in those of the grid's extent.
struct OwnedPiece : PieceExtent
{
  vtkDataSet* grid;

  /// The grid's ghostFlagsOf(), with further entries marked where boxes cannot tell that another
  /// piece has them. Null if nothing in `real` is marked, or the grid is a stand-in.
  vtkSmartPointer<vtkUnsignedCharArray> ghosts{};

  bool isHere() const { return rankOf(grid) == kHere; }
};

struct BlockOwnership
{
  bool isOfCells;

  /// In the order of the grids.
  std::vector<OwnedPiece> pieces{};

  /// Nothing unless the owned boxes tile one box of one lattice.
  std::optional<Box> whole{};

  /// Whether the pieces lie on one lattice, and the owned boxes hold no place twice.
  bool isSharedByBoxes = false;

  /// Whether pieces on one lattice have more than a face in common, without being marked as ghosts.
  bool hasOverlaps = false;

  /// Whether finer AMR levels cover some entries.
  bool isRefined = false;

  Ranks ranks{};

  /// Of the points or cells on all ranks, each counted once.
  Index entryCount() const;

  /// Whether a piece on any rank has `ghosts`.
  bool hasMarks() const;

  /// The bits of `ghosts` that mark an entry as another piece's, and as blanked.
  std::uint8_t foreignBits() const;
  std::uint8_t hiddenBits() const;
};

/// `grids` are those of `volume`, and not none. They are placed by their coordinates, so each one's
/// extent may start at zero.
BlockOwnership ownershipOf(vtkDataObject* volume, const DistributedBlocks& grids, bool ofCells);

/// For each piece if there are several and they tile one box, and else none.
std::vector<PieceExtent> extentsOf(const BlockOwnership& ownership);

} // namespace vkern
