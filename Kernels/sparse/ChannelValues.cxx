#include "sparse/ChannelValues.h"

#include "core/Error.h"
#include "measure/ValueRanges.h"
#include "sparse/Column.h"
#include "sparse/MapOperations.h"

#include <cfloat>

namespace vkern::sparse
{
namespace
{

/// The fill values to try for T, from the lowest of a signed type or the highest of an unsigned
/// one. Fill values are doubles, so those of 64 bits are multiples of 2^11.
template <class T>
struct Candidates
{
  using Bits = std::make_unsigned_t<T>;
  static constexpr int kShift = sizeof(T) == 8 ? 11 : 0;
  static constexpr std::size_t kCount = 1 << 16;
  static constexpr Bits kFlipped = std::is_signed_v<T>
    ? static_cast<Bits>(std::numeric_limits<T>::lowest())
    : static_cast<Bits>(std::numeric_limits<T>::max() >> kShift << kShift);

  static double at(std::size_t number)
  {
    return static_cast<double>(static_cast<T>(static_cast<Bits>(number << kShift) ^ kFlipped));
  }

  static std::size_t numberOf(T value)
  {
    return static_cast<Bits>(static_cast<Bits>(value) ^ kFlipped) >> kShift;
  }
};

template <class Function>
decltype(auto) visitInteger(ScalarType type, Function&& function)
{
  return visitAmong<std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
    std::uint16_t, std::uint32_t, std::uint64_t>(type, function);
}

template <class T>
std::optional<double> spareValueOf(const std::vector<const Channel*>& channels, const Ranks& ranks)
{
  std::vector<std::uint8_t> used(Candidates<T>::kCount);
  for (const Channel* channel : channels)
  {
    const auto* values = reinterpret_cast<const T*>(channel->values.data());
    const Index count = channel->views().front().size[0] * channel->format.components;
    std::for_each(values, values + count,
      [&](T value)
      {
        if (const std::size_t number = Candidates<T>::numberOf(value); number < used.size())
        {
          used[number] = 1;
        }
      });
  }
  const std::vector<std::vector<std::uint8_t>> ofRanks = ranks.allGather(used);
  for (std::size_t number = 0; number < used.size(); ++number)
  {
    if (!anyOf(ofRanks, [&](const auto& own) { return own[number]; }))
    {
      return Candidates<T>::at(number);
    }
  }
  return std::nullopt;
}

/// Tells whether a value is beyond the range of float32.
bool exceedsFloat32(const Channel& channel, bool countsInfinity)
{
  const ValueRanges measured = rangesOf(PlainSource(channel.views()));
  return anyOf(measured.components,
    [&](const ValueRange& component)
    {
      const Interval& range = countsInfinity ? component.all : component.finite;
      return range.lowest < -FLT_MAX || range.highest > FLT_MAX;
    });
}

} // namespace

Channel converted(const Channel& channel, ScalarType type)
{
  const Index count = channel.views().front().size[0];
  Channel result = Channel::allocate(converted(channel.format, type), Space::Host, count);
  convertRows(channel.views(), result.views());
  return result;
}

bool holdsInteger(ScalarType type, double number)
{
  return number == std::floor(number) &&
    visitInteger(type,
      [&](auto zero)
      {
        using Limits = std::numeric_limits<decltype(zero)>;
        return number >= static_cast<long double>(Limits::lowest()) &&
          number <= static_cast<long double>(Limits::max());
      });
}

Format withWiderFill(const Format& format)
{
  const Index bytes = sizeOf(format.type);
  Format wider = converted(format,
    bytes == 1     ? ScalarType::Int16
      : bytes == 2 ? ScalarType::Int32
      : bytes == 4 ? ScalarType::Int64
                   : format.type);
  wider.fills = { visitInteger(
    wider.type, [](auto zero) { return Candidates<decltype(zero)>::at(0); }) };
  return wider;
}

Format withMissingBackground(
  Format format, const std::vector<const Channel*>& channels, const Ranks& ranks)
{
  auto usable = std::find_if(format.fills.begin(), format.fills.end(),
    [&](double fill) { return holdsInteger(format.type, fill); });
  std::optional<double> fill;
  if (usable != format.fills.end())
  {
    fill = *usable;
  }
  else if (sizeOf(format.type) > 2) // Any value of a small type may be data in another block.
  {
    fill = visitInteger(
      format.type, [&](auto zero) { return spareValueOf<decltype(zero)>(channels, ranks); });
  }
  if (!fill && sizeOf(format.type) == 8)
  {
    throw InputError("The values of array '" + format.name +
      "' leave none to mark the dropped voxels as missing. Switch AutoBackground off, and give a "
      "Background.");
  }
  if (!fill)
  {
    format = withWiderFill(format);
    fill = format.fills.front();
  }
  format.fills.push_back(*fill);
  format.background = tupleOf(*fill, format.type, format.components);
  return format;
}

BlockMap sumWithoutOverflow(
  std::vector<Channel>& arrays, const std::function<BlockMap()>& sum, const Ranks& ranks)
{
  BlockMap map = sum();
  std::vector<std::size_t> infinite;
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    if (arrays[index].format.type == ScalarType::Float32 &&
      ranks.any(exceedsFloat32(map.channels[index], true)))
    {
      infinite.push_back(index);
      arrays[index] = converted(arrays[index], ScalarType::Float64);
    }
  }
  if (!infinite.empty())
  {
    const BlockMap wide = sum();
    for (const std::size_t index : infinite)
    {
      if (ranks.any(exceedsFloat32(wide.channels[index], false))) // or else a point was infinite
      {
        map.channels[index] = wide.channels[index];
      }
    }
  }
  return map;
}

} // namespace vkern::sparse
