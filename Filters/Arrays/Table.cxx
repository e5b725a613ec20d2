#include "Arrays/Table.h"

#include "Arrays/ArraySource.h"

#include <cmath>
#include <sstream>

namespace vkern
{

std::string toText(double value)
{
  std::ostringstream text;
  text << value;
  return text.str();
}

std::string listOf(const std::vector<double>& values)
{
  return joinedText(values, "; ",
    [](double value)
    {
      const bool isWhole = std::abs(value) < 1e15 && value == std::floor(value);
      return isWhole ? std::to_string(std::llround(value)) : toText(value);
    });
}

ValueRanges measureColumn(vtkDataArray* column)
{
  const auto values = sourceOf(column, { column->GetNumberOfTuples(), 1, 1 });
  return rangesOf(*values);
}

} // namespace vkern
