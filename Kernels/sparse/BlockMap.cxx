#include "sparse/BlockMap.h"

#include "core/Collections.h"
#include "sparse/Column.h"

namespace vkern::sparse
{

Tuple tupleOf(double value, ScalarType type, int components)
{
  Tuple tuple(components * sizeOf(type));
  visit(type,
    [&](auto zero)
    {
      using T = decltype(zero);
      std::fill_n(reinterpret_cast<T*>(tuple.data()), components, static_cast<T>(value));
    });
  return tuple;
}

Components Format::backgroundViews() const
{
  return interleaved(const_cast<std::byte*>(background.data()), shapeOf(1));
}

bool Format::isMissing(double value) const
{
  return std::isnan(value) || std::find(fills.begin(), fills.end(), value) != fills.end();
}

bool hasZeroBackground(const Format& format)
{
  return allOf(
    format.backgroundViews(), [](const View& view) { return Column(view).read<double>(0) == 0; });
}

bool hasMissingBackground(const Format& format)
{
  return allOf(format.backgroundViews(),
    [&](const View& view) { return format.isMissing(Column(view).read<double>(0)); });
}

Channel Channel::allocate(Format format, Space space, Index voxels)
{
  const Index bytes = format.shapeOf(voxels).bytes();
  return { std::move(format), { space, bytes } };
}

Components Channel::views() const
{
  const Index voxels = values.bytes() / format.shapeOf(1).bytes();
  return interleaved(values.data(), format.shapeOf(voxels), values.space());
}

Index BlockMap::bytes() const
{
  return topology.bytes() + sumOf(channels, [](const Channel& own) { return own.values.bytes(); });
}

BlockMap BlockMap::in(Space other) const
{
  BlockMap moved{ topology.in(other), channels };
  for (Channel& channel : moved.channels)
  {
    channel.values = channel.values.in(other);
  }
  return moved;
}

const Channel* BlockMap::find(const std::string& name) const
{
  const auto found = std::find_if(channels.begin(), channels.end(),
    [&](const Channel& channel) { return channel.format.name == name; });
  return found == channels.end() ? nullptr : &*found;
}

} // namespace vkern::sparse
