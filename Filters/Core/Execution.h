// Errors, properties and progress, as filters, readers and writers handle them while they run.
#pragma once

#include "core/Error.h"
#include "exec/TileLoop.h"
#include "ranks/Ranks.h"

#include <optional>
#include <string>

class vtkAlgorithm;

namespace vkern
{

/// Runs `work`. If that throws on any of the ranks, gives all of them the message for the user,
/// which is empty if they aborted it. Collective.
std::optional<std::string> problemOf(const std::function<void()>& work, const Ranks& ranks = {});

/// Returns the value of an enumerated property. Throws InputError with `rule` if it is out of
/// range.
template <class Enum>
Enum enumOf(int property, Enum last, const char* rule)
{
  if (property < 0 || property > static_cast<int>(last))
  {
    throw InputError(rule);
  }
  return static_cast<Enum>(property);
}

/// Returns the value of a numeric property. Unless it `isValid`, throws an InputError that says
/// what the value must be.
double checked(const std::string& property, double value, bool isValid, const std::string& rule);

/// Returns the back end of a Backend property. Throws at once if it is the GPU and there is none.
Backend usableBackend(int property);

/// Returns a Progress that reports to VTK, and stops the work when the user aborts it.
Progress progressOf(vtkAlgorithm* algorithm);

} // namespace vkern
