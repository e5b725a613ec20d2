#include "Arrays/MemoryLimit.h"

#include "Grid/Volume.h"
#include "core/Error.h"
#include "core/Overlaps.h"

#include <unistd.h>

#include <iomanip>
#include <sstream>

namespace vkern
{

std::string inGibibytes(double bytes)
{
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << bytes / 0x1p30 << " GiB";
  return text.str();
}

void requireExpandable(vtkDataArray* array, const Shape& shape)
{
  requireExpandable("Array '" + nameOf(array) + "'", shape);
}

void requireExpandable(const std::string& subject, const Shape& shape)
{
  requireMemoryFor(subject, shape, "Cut a part out with the VOI of Sparse Blocks To Dense");
}

void requireMemoryFor(const std::string& subject, const Shape& shape, const std::string& mend)
{
  requireMemory(subject + " would expand to " + std::to_string(shape.size[0]) + " x " +
      std::to_string(shape.size[1]) + " x " + std::to_string(shape.size[2]) + " voxels, or",
    realProduct(shape.size) * static_cast<double>(shape.tupleBytes()), mend);
}

void requireMemory(const std::string& beforeSize, double bytes, const std::string& mend)
{
  const double memory =
    static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (bytes > memory)
  {
    throw InputError(beforeSize + " " + inGibibytes(bytes) + ", but this machine has " +
      inGibibytes(memory) + ". " + mend + ".");
  }
}

} // namespace vkern
