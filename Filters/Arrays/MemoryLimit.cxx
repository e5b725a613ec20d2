#include "Arrays/MemoryLimit.h"

#include "Grid/Volume.h"
#include "core/Error.h"
#include "core/Overlaps.h"
#include "exec/FreeMemory.h"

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
  // ParaView itself takes more, and reading the limits for each small block would be slow.
  constexpr double kAlwaysFits = 0x1p26;
  if (bytes <= kAlwaysFits)
  {
    return;
  }

  // Free memory would be the wrong measure, as caches give way and some arrays are never expanded.
  if (const auto memory = static_cast<double>(totalMemory()); bytes > memory)
  {
    throw InputError(beforeSize + " " + inGibibytes(bytes) + ", but this process can have " +
      inGibibytes(memory) + ". " + mend + ".");
  }
}

} // namespace vkern
