// Defines the methods for properties that VTK's own macros do not cover.
#pragma once

#include <vtkIndent.h>

#include <sstream>
#include <string>
#include <type_traits>

/// Defines Add<Item>() and Clear<Item>s() for the list `<Item>s`. `stored` makes an entry of
/// `value`.
#define vkernListMacro(Item, Type, stored)                                                         \
  void Add##Item(Type value)                                                                       \
  {                                                                                                \
    this->Item##s.emplace_back(stored);                                                            \
    this->Modified();                                                                              \
  }                                                                                                \
  void Clear##Item##s()                                                                            \
  {                                                                                                \
    this->Item##s.clear();                                                                         \
    this->Modified();                                                                              \
  }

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
