// Writes one grid in a .vkh5 file, from any number of pieces.
#pragma once

#include "Grid/DistributedBlocks.h"
#include "IO/Vkh5/Vkh5Object.h"

class vtkFieldData;

namespace vkern::vkh5
{

struct Writing
{
  Plan& plan;
  bool isStep; // of a series
};

/// These leave out the grid's Type and its field data.
Object writeGrid(vtkDataSet* grid, const Writing& writing);

/// Returns nothing unless the pieces tile a lattice and have the same arrays. Collective.
std::optional<Object> writeJoinedGrid(const DistributedBlocks& pieces, const Writing& writing);

void addFieldData(Object& node, vtkFieldData* arrays, const Writing& writing);

} // namespace vkern::vkh5
