// The MPI ranks that ParaView runs on.
#pragma once

#include "ranks/Ranks.h"

class vtkInformation;

namespace vkern
{

Ranks allRanks();

/// All ranks if a port's request is for this rank's piece among theirs, and else this one alone.
Ranks ranksFor(vtkInformation* port);

/// Asks a port for this rank's piece.
void requestPiece(vtkInformation* port, const Ranks& ranks);

} // namespace vkern
