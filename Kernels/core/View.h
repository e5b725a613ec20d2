// Strided windows onto memory that someone else owns.
#pragma once

#include "core/Box.h"
#include "core/ScalarType.h"

#include <vector>

namespace vkern
{

enum class Space : std::uint8_t
{
  Host,
  Device
};

/// One component of an array. Strides count values, and may be negative.
struct View
{
  void* data = nullptr;
  ScalarType type = ScalarType::Float32;
  Index3 size{};
  Index3 stride{};
  Space space = Space::Host;

  VKERN_HOST_DEVICE Index offsetOf(const Index3& position) const
  {
    return position[0] * stride[0] + position[1] * stride[1] + position[2] * stride[2];
  }

  template <class T>
  VKERN_HOST_DEVICE T* at(const Index3& position) const
  {
    return static_cast<T*>(data) + offsetOf(position);
  }

  View crop(const Box& box) const;

  /// The same values, with the given axes as its first, second and third.
  View withAxes(const std::array<int, 3>& axes) const;

  /// The same values, from the last to the first on every axis.
  View reversed() const;
};

/// What an array holds, wherever and however it is stored.
struct Shape
{
  ScalarType type = ScalarType::Float32;
  Index3 size{};
  int components = 1;

  Index tupleBytes() const { return components * sizeOf(type); }
  Index bytes() const { return product(size) * tupleBytes(); }
  Shape withSize(const Index3& other) const { return { type, other, components }; }
};

/// An array: one view per component, all of one type, size and space.
using Components = std::vector<View>;

/// Views of gapless memory that holds tuple after tuple.
Components interleaved(void* data, const Shape& shape, Space space = Space::Host);

/// Whether the components of each tuple, and the tuples along x, follow each other without gaps.
bool isInterleaved(const Components& array);

Shape shapeOf(const Components& array);

Components crop(const Components& array, const Box& box);

/// An interleaved array as one component with longer rows.
View asOneComponent(const Components& array);

/// The same values with adjacent axes joined wherever both views allow it, so that rows are long.
void joinAxes(View& first, View& second);

/// Calls `function` for each row of two host views of one size: with the first value and the stride
/// of each, and the row's length.
template <class First, class Second, class Function>
void forEachRow(View first, View second, Function function)
{
  joinAxes(first, second);
  for (Index z = 0; z < first.size[2]; ++z)
  {
    for (Index y = 0; y < first.size[1]; ++y)
    {
      function(first.at<First>({ 0, y, z }), first.stride[0], second.at<Second>({ 0, y, z }),
        second.stride[0], first.size[0]);
    }
  }
}

/// Whether each row, and each layer, follows the one before without a gap.
bool isGapless(const View& view);

} // namespace vkern
