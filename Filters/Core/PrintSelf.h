// Defines a VTK class's PrintSelf() from the list of its properties.
#pragma once

#include <vtkIndent.h>

#include <sstream>
#include <string>
#include <type_traits>

/// Prints the superclass, and then a line such as "Range: 0 1" for each of the listed members.
#define vkernPrintSelfMacro(...)                                                                   \
  void PrintSelf(ostream& os, vtkIndent indent) override                                           \
  {                                                                                                \
    this->Superclass::PrintSelf(os, indent);                                                       \
    vkern::printMembers(os, indent, #__VA_ARGS__, __VA_ARGS__);                                    \
  }

namespace vkern
{

template <class Value>
void printValue(ostream& os, const Value& value)
{
  if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>)
  {
    os << ' ' << value;
  }
  else
  {
    for (const auto& item : value)
    {
      printValue(os, item);
    }
  }
}

/// `names` lists the members' names, with commas between them.
template <class... Members>
void printMembers(ostream& os, vtkIndent indent, const char* names, const Members&... members)
{
  std::istringstream list(names);
  const auto print = [&](const auto& member)
  {
    std::string name;
    std::getline(list >> std::ws, name, ',');
    printValue(os << indent << name << ':', member);
    os << '\n';
  };
  (print(members), ...);
}

} // namespace vkern
