#include "Table.h"

#include "ArraySource.h"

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
  std::string list;
  for (const double value : values)
  {
    list += (list.empty() ? "" : "; ") + toText(value);
  }
  return list;
}

Comparison measureColumn(vtkDataArray* column)
{
  const auto values = sourceOf(column, { column->GetNumberOfTuples(), 1, 1 });
  return compare(*values, *values);
}

} // namespace vkern
