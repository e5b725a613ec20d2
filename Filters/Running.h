// What filters, readers and writers share while they run.
#pragma once

#include "runtime/Pipeline.h"

#include <optional>
#include <string>

class vtkAlgorithm;

namespace vkern
{

/// Runs `work`. If that throws, gives the message for the user, which is empty if they aborted it.
std::optional<std::string> problemOf(const std::function<void()>& work);

/// The back end of a Backend property. Throws at once if it is the GPU and there is none.
Backend usableBackend(int property);

/// Reports to VTK, and stops the work when the user aborts it.
Progress progressOf(vtkAlgorithm* algorithm);

bool hasSeveralRanks();

/// For work that would be wrong if each rank did its own part.
void requireOneRank();

} // namespace vkern
