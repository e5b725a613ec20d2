#include "core/View.h"

#include "core/Collections.h"

namespace vkern
{

View View::crop(const Box& box) const
{
  View part = *this;
  part.data = static_cast<std::byte*>(data) + offsetOf(box.origin) * sizeOf(type);
  part.size = box.size;
  return part;
}

View View::withAxes(const std::array<int, 3>& axes) const
{
  View turned = *this;
  turned.size = perAxis([&](int axis) { return size[axes[axis]]; });
  turned.stride = perAxis([&](int axis) { return stride[axes[axis]]; });
  return turned;
}

View View::reversed() const
{
  View turned = crop({ { size[0] - 1, size[1] - 1, size[2] - 1 }, size });
  turned.stride = { -stride[0], -stride[1], -stride[2] };
  return turned;
}

Components interleaved(void* data, const Shape& shape, Space space)
{
  const Index count = shape.components;
  const Index3 stride{ count, count * shape.size[0], count * shape.size[0] * shape.size[1] };
  return generated(count,
    [&](Index component)
    {
      return View{ static_cast<std::byte*>(data) + component * sizeOf(shape.type), shape.type,
        shape.size, stride, space };
    });
}

bool isInterleaved(const Components& array)
{
  const View& first = array.front();
  const auto* expected = static_cast<const std::byte*>(first.data);
  for (const View& view : array)
  {
    if (view.data != expected || view.stride != first.stride)
    {
      return false;
    }
    expected += sizeOf(first.type);
  }
  return first.stride[0] == static_cast<Index>(array.size());
}

Shape shapeOf(const Components& array)
{
  return { array.front().type, array.front().size, static_cast<int>(array.size()) };
}

Components crop(const Components& array, const Box& box)
{
  return mapped(array, [&](const View& view) { return view.crop(box); });
}

View asOneComponent(const Components& array)
{
  View view = array.front();
  view.size[0] *= static_cast<Index>(array.size());
  view.stride[0] = 1;
  return view;
}

bool isGapless(const View& view)
{
  return (view.size[1] == 1 || view.stride[1] == view.stride[0] * view.size[0]) &&
    (view.size[2] == 1 || view.stride[2] == view.stride[0] * view.size[0] * view.size[1]);
}

void joinAxes(View& first, View& second)
{
  const auto continuesRow = [](const View& view)
  { return view.size[1] == 1 || view.stride[1] == view.stride[0] * view.size[0]; };
  for (int step = 0; step < 2 && continuesRow(first) && continuesRow(second); ++step)
  {
    for (View* view : { &first, &second })
    {
      view->size = { view->size[0] * view->size[1], view->size[2], 1 };
      view->stride[1] = view->stride[2];
    }
  }
}

int dimsOf(const Index3& size)
{
  const auto isLong = [](Index length) { return length > 1; };
  return std::max(1, static_cast<int>(std::count_if(size.begin(), size.end(), isLong)));
}

Index3 withoutUnitAxes(const Index3& numbers, const Index3& size, Index padding)
{
  Index3 kept{ padding, padding, padding };
  for (int axis = 0, next = 0; axis < 3; ++axis)
  {
    if (size[axis] > 1)
    {
      kept[next++] = numbers[axis];
    }
  }
  return kept;
}

View withoutUnitAxes(const View& view, const Index3& size)
{
  return { view.data, view.type, withoutUnitAxes(view.size, size, 1),
    withoutUnitAxes(view.stride, size, 0), view.space };
}

} // namespace vkern
