#include "Sparse/EmptyVoxels.h"

#include "Arrays/MemoryLimit.h"
#include "Arrays/Table.h"
#include "core/Error.h"
#include "sparse/Column.h"
#include "sparse/MapOperations.h"
#include "sparse/Sparsify.h"

#include <map>

namespace vkern
{
namespace
{

bool hasEmptyBackground(const sparse::Format& format)
{
  return hasZeroBackground(format) || hasMissingBackground(format);
}

/// The active values of an array whose background is neither zero nor missing.
struct Evidence
{
  std::string name;
  double background = 0;
  bool hasZero = false;
  bool hasNegative = false;
  bool hasOther = false; // than zero and the background

  /// A constant array is taken for a mask only if it has a value that masks usually have.
  bool isMask(bool isConstant) const
  {
    return !hasOther && (hasZero || (isConstant && (background == 1 || background == UINT8_MAX)));
  }

  void include(const Evidence& other)
  {
    hasZero |= other.hasZero;
    hasNegative |= other.hasNegative;
    hasOther |= other.hasOther;
  }

  auto fields() { return std::tie(name, background, hasZero, hasNegative, hasOther); }
};

Evidence evidenceOf(const sparse::Channel& channel)
{
  const sparse::Format& format = channel.format;
  Evidence found{ format.name, sparse::Column(format.backgroundViews().front()).read<double>(0) };
  for (const View& component : channel.views())
  {
    const sparse::Column values(component);
    for (Index place = 0; place < component.size[0]; ++place)
    {
      if (const auto value = values.read<double>(place); !format.isMissing(value))
      {
        found.hasZero |= value == 0;
        found.hasNegative |= value < 0;
        found.hasOther |= value != 0 && value != found.background;
      }
    }
  }
  return found;
}

EmptyVoxels choose(const Maps& maps, const BlockOwnership& ownership, const std::string& subject)
{
  std::vector<Evidence> own;
  for (const std::optional<sparse::BlockMap>& map : maps)
  {
    for (const sparse::Channel& channel : map.value_or(sparse::BlockMap()).channels)
    {
      if (!hasEmptyBackground(channel.format))
      {
        own.push_back(evidenceOf(channel));
      }
    }
  }
  std::map<std::string, Evidence> arrays;
  for (const Evidence& evidence : ownership.ranks.allGatherV(own))
  {
    arrays.try_emplace(evidence.name, evidence).first->second.include(evidence);
  }
  if (arrays.empty())
  {
    return EmptyVoxels::Inactive;
  }

  Index active = 0;
  for (std::size_t index = 0; index < maps.size(); ++index)
  {
    const std::optional<sparse::BlockMap>& map = maps[index];
    active += map ? voxelsWithin(map->topology, ownership.pieces[index].owned) : 0;
  }
  active = ownership.ranks.sum(active);
  if (allOf(arrays, [&](const auto& entry) { return entry.second.isMask(active == 0); }))
  {
    return EmptyVoxels::Zero;
  }
  const bool isMostlyActive = 2 * active > ownership.entryCount();
  for (const auto& [name, evidence] : arrays)
  {
    if (isMostlyActive || (evidence.hasZero && !evidence.hasNegative))
    {
      throw InputError("It is unclear which voxels of " + subject + " are empty: array '" + name +
        "' has the background " + toText(evidence.background) +
        (isMostlyActive ? ", but most voxels are active" : ", but its lowest value is 0") +
        ". Set EmptyVoxels to 'Inactive' if the background stands for nothing, or to 'Zero' if it "
        "is data.");
    }
  }
  return EmptyVoxels::Inactive;
}

/// Makes the grid sparse anew, with zero in the place of each background that is data.
sparse::BlockMap withZeroBackgrounds(const sparse::BlockMap& map, Backend backend)
{
  std::vector<sparse::Criterion> criteria;
  std::vector<sparse::Format> formats;
  for (const sparse::Channel& channel : map.channels)
  {
    sparse::Format& format = formats.emplace_back(channel.format);
    if (!hasEmptyBackground(format))
    {
      format.background = sparse::tupleOf(0, format.type, format.components);
    }
    criteria.push_back({ std::make_shared<sparse::SparseArray>(map.topology, channel),
      awayFromBackground(format, 0) });
    requireMemoryFor("With zero as its background, array '" + format.name + "'",
      criteria.back().source->shape(), "Set EmptyVoxels to 'Inactive'");
  }
  sparse::BlockMap result{ findActive(criteria, map.topology.layout, backend) };
  for (std::size_t channel = 0; channel < formats.size(); ++channel)
  {
    result.channels.push_back(
      gather(result.topology, *criteria[channel].source, formats[channel], backend));
  }
  return result;
}

} // namespace

void deactivateEmptyVoxels(Maps& maps, const BlockOwnership& ownership, EmptyVoxels choice,
  const std::string& subject, Backend backend)
{
  if ((choice == EmptyVoxels::Auto ? choose(maps, ownership, subject) : choice) !=
    EmptyVoxels::Zero)
  {
    return;
  }
  for (std::optional<sparse::BlockMap>& map : maps)
  {
    if (map)
    {
      map = withZeroBackgrounds(*map, backend);
    }
  }
}

} // namespace vkern
