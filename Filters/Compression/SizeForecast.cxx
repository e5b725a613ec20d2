#include "Compression/SizeForecast.h"

#include "Arrays/MemoryLimit.h"
#include "core/Error.h"
#include "exec/FreeMemory.h"

#include <cmath>
#include <utility>

namespace vkern
{
namespace
{

constexpr double kFewestSlabs = 4;
constexpr double kStandardErrors = 3;

} // namespace

void SizeForecast::add(Index points, Index storedBytes)
{
  const auto count = static_cast<double>(points);
  const auto stored = static_cast<double>(storedBytes);
  const double rate = (stored - std::exchange(stored_, stored)) / count;
  pointsLeft_ -= count;
  slabs_ += 1;
  sum_ += rate;
  squares_ += rate * rate;

  const double mean = sum_ / slabs_;
  const double leastRate = slabs_ < kFewestSlabs ? 0
                                                 : mean -
      kStandardErrors * std::sqrt(std::max(squares_ / slabs_ - mean * mean, 0.0) / (slabs_ - 1));
  const double nextSlab = rate * std::min(count, pointsLeft_);
  const auto free = static_cast<double>(freeMemory());
  if (std::max(leastRate * pointsLeft_, nextSlab) > free)
  {
    throw InputError("The compressed volume would take about " +
      inGibibytes(stored + std::max(mean * pointsLeft_, nextSlab)) + ", but there is room for " +
      inGibibytes(stored + free) +
      ". Allow a larger error, have the reader load fewer arrays, or use more machines.");
  }
}

} // namespace vkern
