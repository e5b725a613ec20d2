#include "IO/Vkh5/Vkh5Storing.h"

#include "IO/Vkh5/Vkh5Ranges.h"
#include "IO/Vkh5/Vkh5Shared.h"
#include "IO/Vkh5/Vkh5Values.h"

#include <regex>

namespace vkern::vkh5
{
namespace
{

/// Above this many chunks, an index with a place for each would outweigh a small part of an array.
constexpr Index kMaxChunksInFullIndex = 256;

std::string storedLink(const std::string& link)
{
  return link + std::string(kStoredEnding);
}

h5::Id selectionOf(const ChunkedShape& chunked, const Box& box)
{
  const h5::Id space = h5::newSpace(chunked.layout().dims);
  h5::check(H5Sselect_hyperslab(space, H5S_SELECT_SET, chunked.dimsFor(box.origin, 0).data(),
              nullptr, chunked.dimsFor(box.size, chunked.shape.components).data(), nullptr),
    "choosing a box");
  return space;
}

/// Maps the pieces of the group at `path` into a virtual dataset.
void mapPieces(const h5::Id& properties, const Object& group, const std::string& path)
{
  auto piece = group.children.begin();
  for (const std::vector<Box>& held : firstHeldOf(mapped(group.children, &Object::used)))
  {
    static const std::regex percent("%"); // HDF5 reads the path as a pattern.
    const std::string source = piece->isDataset()
      ? std::regex_replace(path, percent, "%%") + "/" + piece->link
      : std::string("/") + kSharedEncoding + "/" + std::to_string(piece->sharedDataset);
    for (const Box& box : held)
    {
      h5::check(H5Pset_virtual(properties, selectionOf(group.chunked, box), ".", source.c_str(),
                  selectionOf(piece->chunked, box.relativeTo(piece->stored.origin))),
        "mapping a piece");
    }
    ++piece;
  }
}

void storeFacade(const h5::Node& parent, const Object& group)
{
  const h5::Layout layout{ group.chunked.shape.type, group.chunked.layout().dims, {} };
  const h5::Id properties = h5::creationProperties(H5P_DATASET_CREATE);
  const bool isMapped = group.merging == Merging::InTurn &&
    allOf(group.children,
      [](const Object& piece) { return piece.isDataset() || piece.sharedDataset >= 0; });
  isMapped ? mapPieces(properties, group, parent.path() + "/" + storedLink(group.link))
           : void(H5Pset_fill_value(properties, h5::typeOf(layout.type), nullptr));
  const auto facade = h5::Dataset::create(parent, group.link, layout, properties);
  if (!isMapped)
  {
    facade.set("Comment", "This array is sparse. The Python package volumekernels reads it.");
  }
}

} // namespace

void store(h5::Output& output, const h5::Node& parent, const Object& object)
{
  if (!object.sameAs.empty())
  {
    parent.addLink(object.link, object.sameAs);
    if (parent.root().hasChild(storedLink(object.sameAs)))
    {
      parent.addLink(storedLink(object.link), storedLink(object.sameAs));
    }
    return;
  }
  if (object.isDataset())
  {
    h5::Layout layout = object.layout();
    const Index count = object.chunked.chunkCount();
    const bool lacksChunks = static_cast<Index>(object.chunks.size()) < count;
    layout.unlimitedAxes = lacksChunks && count > kMaxChunksInFullIndex ? layout.dims.size() : 0;
    storeChunks(output, h5::Dataset::create(parent, object.link, layout), object);
    return;
  }
  const h5::Node group = parent.addGroup(object.hasFacade ? storedLink(object.link) : object.link);
  for (const h5::Attribute& attribute : object.attributes)
  {
    group.set(attribute);
  }
  for (const Object& child : object.children)
  {
    store(output, group, child);
  }
  if (object.hasFacade)
  {
    storeFacade(parent, object);
  }
}

void storeChunks(h5::Output& output, const h5::Dataset& dataset, const Object& object)
{
  for (const h5::Attribute& attribute : object.attributes)
  {
    dataset.set(attribute);
  }
  const bool hasChecksums = object.filter.number != hdf5::kOwnFilter;
  std::vector<std::uint32_t> checksums(hasChecksums ? object.chunks.size() : 0);
  for (const WrittenChunk& chunk : object.chunks)
  {
    output.place(dataset, object.chunked.cornerOf(chunk.number), chunk.place);
    hasChecksums ? void(checksums.at(chunk.number) = chunk.checksum) : void();
  }
  hasChecksums ? dataset.set(kChecksums, checksums) : storeRangeTable(dataset, object.chunks);
}

h5::Node arrayIn(const h5::Node& parent, const std::string& link)
{
  return parent.child(parent.hasChild(storedLink(link)) ? storedLink(link) : link);
}

std::vector<std::string> arrayLinksIn(const h5::Node& group)
{
  return filtered(group.childNames(),
    [](const std::string& link)
    {
      const std::size_t length = link.size() - std::min(link.size(), kStoredEnding.size());
      return link.substr(length) != kStoredEnding;
    });
}

} // namespace vkern::vkh5
