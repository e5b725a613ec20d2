// Applies the standard algorithms to whole containers, as C++20's ranges do. Each function that is
// passed in may also be a pointer to a member, and is called in the order of the items.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

namespace vkern
{

/// Returns `function(number)` for each number from 0 to before `count`.
template <class Count, class Function>
auto generated(Count count, Function function)
{
  std::vector<std::decay_t<decltype(function(count))>> results;
  results.reserve(count);
  for (Count number = 0; number < count; ++number)
  {
    results.push_back(function(number));
  }
  return results;
}

/// Returns `function(axis)` for the axes 0, 1 and 2.
template <class Function>
auto perAxis(Function function)
{
  return std::array{ function(0), function(1), function(2) };
}

/// Returns `function(item)` for each item.
template <class Items, class Function>
auto mapped(Items&& items, Function function)
{
  return generated(std::size(items),
    [&, next = std::begin(items)](std::size_t) mutable { return std::invoke(function, *next++); });
}

/// Adds `items` at the end of `all`.
template <class All, class Items>
void append(All& all, const Items& items)
{
  all.insert(all.end(), items.begin(), items.end());
}

/// Concatenates the vectors that `function` returns for the items.
template <class Items, class Function>
auto flatMapped(const Items& items, Function function)
{
  std::decay_t<std::invoke_result_t<Function, typename Items::const_reference>> all;
  for (const auto& item : items)
  {
    append(all, std::invoke(function, item));
  }
  return all;
}

template <class Item>
std::vector<Item> flattened(const std::vector<std::vector<Item>>& lists)
{
  return flatMapped(lists, [](const auto& list) -> const auto& { return list; });
}

/// Returns the items that pass `test`.
template <class Item, class Test>
std::vector<Item> filtered(const std::vector<Item>& items, Test test)
{
  std::vector<Item> passed;
  std::copy_if(items.begin(), items.end(), std::back_inserter(passed), std::ref(test));
  return passed;
}

/// Returns the numbers from 0 to before `count` that pass `test`.
template <class Count, class Test>
std::vector<Count> indicesWhere(Count count, Test test)
{
  return filtered(generated(count, [](Count number) { return number; }), test);
}

template <class Item, class Test>
void eraseIf(std::vector<Item>& items, Test test)
{
  items.erase(std::remove_if(items.begin(), items.end(), std::ref(test)), items.end());
}

/// Adds up `function(item)`, in the type that the function returns.
template <class Items, class Function>
auto sumOf(const Items& items, Function function)
{
  std::decay_t<std::invoke_result_t<Function, typename Items::const_reference>> sum = 0;
  for (const auto& item : items)
  {
    sum += std::invoke(function, item);
  }
  return sum;
}

/// Returns the sum of `sizeOf(item)` before each item, followed by the total.
template <class Items, class SizeOf>
auto offsetsOf(const Items& items, SizeOf sizeOf)
{
  auto offsets = mapped(items, sizeOf);
  offsets.push_back(0);
  std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), offsets.back());
  return offsets;
}

/// Joins the texts that `textOf` returns for the items, with `separator` between them.
template <class Items, class TextOf>
std::string joinedText(const Items& items, const std::string& separator, TextOf textOf)
{
  std::string text;
  for (const auto& item : items)
  {
    text += (text.empty() ? "" : separator) + textOf(item);
  }
  return text;
}

template <class Items, class Test>
bool anyOf(const Items& items, Test test)
{
  return std::any_of(std::begin(items), std::end(items), std::ref(test));
}

template <class Items, class Test>
bool allOf(const Items& items, Test test)
{
  return std::all_of(std::begin(items), std::end(items), std::ref(test));
}

} // namespace vkern
