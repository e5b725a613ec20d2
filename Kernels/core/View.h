// Defines strided views of memory. A view never owns the memory that it points to.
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

/// Points to one component of an array. Strides count values, not bytes, and may be negative.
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

  /// Returns a view of the same values whose axis i is this view's axis `axes[i]`.
  View withAxes(const std::array<int, 3>& axes) const;

  /// Returns a view of the same values that runs backwards on every axis.
  View reversed() const;
};

/// Describes an array's type and size, regardless of where and how the array is stored.
struct Shape
{
  ScalarType type = ScalarType::Float32;
  Index3 size{};
  int components = 1;

  Index tupleBytes() const { return components * sizeOf(type); }
  Index bytes() const { return product(size) * tupleBytes(); }
  Shape withSize(const Index3& other) const { return { type, other, components }; }
};

/// Represents an array as one view per component. All the views have the same type, size and space.
using Components = std::vector<View>;

/// Returns views of contiguous memory that holds one tuple after another.
Components interleaved(void* data, const Shape& shape, Space space = Space::Host);

/// Returns whether each tuple's components, and the tuples along x, are contiguous in memory.
bool isInterleaved(const Components& array);

Shape shapeOf(const Components& array);

Components crop(const Components& array, const Box& box);

/// Returns an interleaved array as a single component with longer rows.
View asOneComponent(const Components& array);

/// Merges adjacent axes wherever both views allow it, which makes their rows longer. The views keep
/// the same values.
void joinAxes(View& first, View& second);

/// Calls `function(firstRow, firstStride, secondRow, secondStride, length)` for each row of two
/// host views of the same size.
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

/// Returns how many axes are longer than one, and at least one.
int dimsOf(const Index3& size);

/// Returns the `numbers` of the axes on which `size` is longer than one, followed by `padding`.
Index3 withoutUnitAxes(const Index3& numbers, const Index3& size, Index padding);

/// Returns `view`, a part of an array of `size`, without the axes on which that array has length
/// one.
View withoutUnitAxes(const View& view, const Index3& size);

/// Returns whether each row and each layer follows the previous one without a gap.
bool isGapless(const View& view);

} // namespace vkern
