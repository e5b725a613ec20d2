// Refuses an array that the process could never hold, before anything tries to expand it.
#pragma once

#include "core/View.h"

#include <string>

class vtkDataArray;

namespace vkern
{

std::string inGibibytes(double bytes);

/// These throw InputError for an array that does not fit into memory. The message begins with
/// `subject`, names the size, and ends with the advice in `mend`.
void requireMemoryFor(const std::string& subject, const Shape& shape, const std::string& mend);
void requireMemory(const std::string& beforeSize, double bytes, const std::string& mend);
void requireExpandable(vtkDataArray* array, const Shape& shape);
void requireExpandable(const std::string& subject, const Shape& shape);

} // namespace vkern
