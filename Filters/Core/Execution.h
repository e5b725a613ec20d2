// What filters, readers and writers share while they run.
#pragma once

#include "exec/TileLoop.h"
#include "ranks/Ranks.h"

#include <optional>
#include <string>

class vtkAlgorithm;

namespace vkern
{

/// Runs `work`. If that throws on any of the ranks, gives all of them the message for the user,
/// which is empty if they aborted it.
std::optional<std::string> problemOf(const std::function<void()>& work, const Ranks& ranks = {});

/// The back end of a Backend property. Throws at once if it is the GPU and there is none.
Backend usableBackend(int property);

/// Reports to VTK, and stops the work when the user aborts it.
Progress progressOf(vtkAlgorithm* algorithm);

} // namespace vkern
