// Which points and cells of a grid are blanked, and the ghost flags that say so.
#pragma once

#include "Grid/Volume.h"

#include <vtkUnsignedCharArray.h>

namespace vkern
{

/// VTK's probing and resampling filters set this point array to 0 where they found no data.
inline constexpr const char* kValidPointMask = "vtkValidPointMask";

/// Returns whether an array of that name marks blanked entries, and so must stay with the others.
bool tellsBlanking(const std::string& name);

/// Returns HIDDENCELL or HIDDENPOINT.
std::uint8_t hiddenBitOf(bool ofCells);

/// Returns the block's ghost array, which may be null. If the block's mask has invalid points,
/// returns a copy that also hides those points. The block need not be a grid.
vtkSmartPointer<vtkUnsignedCharArray> ghostFlagsOf(vtkDataSet* block, bool ofCells);

/// Returns ghostFlagsOf() if the flags blank an entry of the grid, and otherwise null.
vtkSmartPointer<vtkUnsignedCharArray> blankingOf(vtkDataSet* grid, bool ofCells);

/// Gives the grid a ghost array and a mask of its own, which no longer blank the entries whose
/// index `isValid`.
void unblank(vtkDataSet* grid, bool ofCells, const std::function<bool(Index)>& isValid);

/// Returns the box of a grid's points or cells, in the indices of its extent.
Box entriesOf(vtkDataSet* grid, bool ofCells);

/// Returns the box around the entries that have none of `bits` in the grid's own ghost array.
Box entriesWithout(std::uint8_t bits, vtkDataSet* grid, bool ofCells);

/// Calls `visit` with the first flag and the position of each row of `part`, a box within `all`.
template <class Visit>
void forEachFlagRow(vtkUnsignedCharArray* flags, const Box& all, const Box& part, Visit visit)
{
  for (Index row = 0; part.size[0] > 0 && row < part.size[1] * part.size[2]; ++row)
  {
    const Box line = Box{ { 0, row % part.size[1], row / part.size[1] } }.movedBy(part.origin);
    visit(flags->GetPointer(flatten(line.relativeTo(all.origin).origin, all.size)), line.origin);
  }
}

} // namespace vkern
