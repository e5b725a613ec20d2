#include "IO/Vkh5/Vkh5Object.h"

#include <map>

namespace vkern::vkh5
{

Filter Filter::own(hdf5::Codec codec, const ChunkedShape& chunked)
{
  return { hdf5::kOwnFilter, hdf5::ownFilterValues(codec, chunked.shape.type, chunked.grid.side) };
}

bool hasOwnFilter(const h5::Layout& layout, hdf5::Codec codec)
{
  return layout.filters == std::vector{ hdf5::kOwnFilter } && !layout.filterValues.empty() &&
    layout.filterValues.front() == static_cast<unsigned>(codec);
}

MadeChunk::MadeChunk(Bytes bytes)
  : count(static_cast<Index>(bytes.size()))
{
  const auto kept = std::make_shared<Bytes>(std::move(bytes));
  data = { kept, kept->data() };
}

MadeChunk::MadeChunk(PaddedBytes bytes)
  : count(bytes.count())
{
  const auto kept = std::make_shared<PaddedBytes>(std::move(bytes));
  data = { kept, kept->data() };
}

h5::Layout Object::layout() const
{
  h5::Layout made = chunked.layout();
  made.filters.assign(filter.number != H5Z_FILTER_NONE, filter.number);
  made.filterValues = filter.values;
  return made;
}

Object* Object::child(const std::string& name)
{
  const auto found = std::find_if(
    children.begin(), children.end(), [&](const Object& each) { return each.link == name; });
  return found == children.end() ? nullptr : &*found;
}

const h5::Attribute* Object::attribute(const std::string& name) const
{
  const auto found = std::find_if(attributes.begin(), attributes.end(),
    [&](const h5::Attribute& each) { return each.name == name; });
  return found == attributes.end() ? nullptr : &*found;
}

std::string Object::text(const std::string& name) const
{
  return { attribute(name)->bytes.begin(), attribute(name)->bytes.end() };
}

Object& Object::add(std::string name, Object object)
{
  object.link = std::move(name);
  return children.emplace_back(std::move(object));
}

void Object::set(h5::Attribute attribute)
{
  eraseIf(attributes, [&](const h5::Attribute& each) { return each.name == attribute.name; });
  attributes.push_back(std::move(attribute));
}

void Object::forEach(const std::function<void(Object&)>& visit)
{
  visit(*this);
  for (Object& each : children)
  {
    each.forEach(visit);
  }
}

void Object::merge(Object other)
{
  if (merging == Merging::First)
  {
    return;
  }
  if (merging == Merging::GivingWay && other.merging != merging)
  {
    std::swap(attributes, other.attributes);
    merging = other.merging;
  }
  for (h5::Attribute& given : other.attributes)
  {
    attribute(given.name) ? void() : attributes.push_back(std::move(given));
  }
  if (isDataset() != other.isDataset() || (isDataset() && !agreesWith(other)))
  {
    throw InputError("the ranks' pieces of '" + link +
      "' were not compressed together. Apply ZFP Compress to the grid that they form");
  }
  append(shares, other.shares);

  std::map<std::string, Object*> byLink;
  for (Object& own : children)
  {
    merging == Merging::InTurn ? void() : void(byLink[own.link] = &own);
  }
  for (Object& given : other.children)
  {
    const std::string name =
      merging == Merging::InTurn ? std::to_string(children.size()) : given.link;
    byLink.count(name) > 0 ? byLink[name]->merge(std::move(given))
                           : void(add(name, std::move(given)));
  }
}

bool Object::agreesWith(const Object& other) const
{
  if (!(layout() == other.layout()) || codingChecksum != other.codingChecksum)
  {
    return false;
  }
  for (const Share& given : other.shares)
  {
    for (const Share& own : shares)
    {
      // The numbers of a share rise.
      for (std::size_t here = 0, there = 0;
        here < own.checksums.size() && there < given.checksums.size();)
      {
        const Index ahead = own.numbers[here] - given.numbers[there];
        if (ahead == 0 && own.checksums[here] != given.checksums[there])
        {
          return false;
        }
        here += ahead <= 0;
        there += ahead >= 0;
      }
    }
  }
  return true;
}

Object Plan::dataset(
  const ChunkedShape& chunked, Filter filter, std::vector<Index> numbers, ChunkMaker make)
{
  Object made;
  made.shares = { { ranks_.rank(), static_cast<Index>(makers.size()), std::move(numbers) } };
  makers.push_back({ std::move(make), filter.number != hdf5::kOwnFilter });
  made.chunked = chunked;
  made.filter = std::move(filter);
  return made;
}

} // namespace vkern::vkh5
