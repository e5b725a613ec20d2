// The MPI ranks that ParaView runs on.
#pragma once

#include "ranks/Ranks.h"

class vtkInformation;

namespace vkern
{

Ranks allRanks();

/// Returns all ranks if the port is asked for this rank's piece, and otherwise this rank alone.
Ranks ranksFor(vtkInformation* port);

/// Asks a port for this rank's piece.
void requestPiece(vtkInformation* port, const Ranks& ranks);

} // namespace vkern
