// Sparse arrays in a .vkh5 file.
#include "IO/Vkh5/Vkh5Encodings.h"
#include "sparse/BrickStack.h"
#include "sparse/MapOperations.h"
#include "sparse/SparseArray.h"
#include "sparse/Sparsify.h"

#include <cstring>

namespace vkern::vkh5
{
namespace
{

using sparse::BrickStack;

template <class T>
Storage<T> readStorage(const h5::Node& node, Index count)
{
  const Buffer values = readRow(node, scalarTypeOf<T>(), count);
  Storage<T> row(Space::Host, count);
  std::memcpy(row.data(), values.get(), row.bytes());
  return row;
}

sparse::Topology readTopology(const h5::Node& group, const Index3& size)
{
  const auto origin = group.get<int>("Origin", 3);
  const sparse::BlockLayout layout(
    { { origin[0], origin[1], origin[2] }, size }, group.getOne<int>("BlockSize"));
  const auto blocks = group.getOne<Index>("BlockCount");
  if (blocks < 0 || blocks > group.fileBytes())
  {
    group.refuse("has more blocks than the file holds");
  }
  return blocks == 0
    ? sparse::Topology(layout)
    : sparse::Topology::checked(layout, readStorage<sparse::Key>(group.child("Keys"), blocks),
        readStorage<sparse::MaskWord>(group.child("Masks"), blocks * layout.words()));
}

/// Returns the encoding of a group of active values, which must not be sparse itself, or null.
const Encoding* encodingOfValues(const h5::Node& node)
{
  const Encoding* encoding = encodingOfGroup(node);
  return encoding == &kSparseEncoding ? nullptr : encoding;
}

/// Of an array of `size`, with zeros outside the box.
std::shared_ptr<const Source> readOnly(const h5::Node& node, const Index3& size, const Box& box)
{
  if (node.isGroup() && !encodingOfValues(node))
  {
    node.refuse("is no row of values");
  }
  auto part = readValues(node, size, box);
  if (!hasEncodedPart(*part)) // The kernels of sparse grids read plain values in place.
  {
    const std::shared_ptr<void> memory = expanded(*part);
    part = std::make_shared<PlainSource>(interleaved(memory.get(), part->shape()), memory);
  }
  return JoinedSource::of(part->shape().withSize(size), { { part, { {}, box.size }, box.origin } });
}

/// A part of it has plain values.
std::shared_ptr<const Source> cut(
  const std::shared_ptr<const sparse::SparseArray>& whole, const Box& box)
{
  if (box.size == whole->shape().size)
  {
    return whole;
  }
  const sparse::Topology part =
    within(whole->topology(), box.movedBy(whole->topology().layout.domain.origin));
  return std::make_shared<sparse::SparseArray>(
    part, gather(part, *partOf(whole, {}, box), whole->format(), Backend::Cpu));
}

Object writeSparse(const std::shared_ptr<const Source>& source, Plan& plan)
{
  const auto& array = dynamic_cast<const sparse::SparseArray&>(*source);
  Object group;
  group.set(kEncodingKey, kSparseEncoding.groupName);
  const sparse::Topology& topology = array.topology();
  const sparse::Format& format = array.format();
  const Index3& origin = topology.layout.domain.origin;
  setType(group, format.type);
  group.set("BlockSize", topology.layout.side());
  group.set("BlockCount", topology.blocks());
  group.set("Origin", std::vector<int>(origin.begin(), origin.end()));
  group.set("FillValues", Fills()); // the format requires it, and writeArray() adds the numbers
  group.add("Background",
    writeValues(std::make_shared<PlainSource>(
                  format.backgroundViews(), std::const_pointer_cast<Source>(source)),
      plan));
  if (topology.blocks() > 0)
  {
    group.add("Keys", writeRow(topology.keys.data(), topology.keys.count(), source, plan));
    group.add("Masks", writeRow(topology.masks.data(), topology.masks.count(), source, plan));
    const std::shared_ptr<const Source> bricks = BrickStack::stackIn(*array.values());
    group.add(bricks ? "Bricks" : "Values", writeValues(bricks ? bricks : array.values(), plan));
  }
  return group;
}

std::shared_ptr<const Source> readSparse(const h5::Node& group, const Index3& size, const Box& box)
{
  const sparse::Topology topology = readTopology(group, size);
  const Index3 one{ 1, 1, 1 };
  const h5::Node backgroundNode = group.child("Background");
  const auto background =
    backgroundNode.isGroup() ? nullptr : readValues(backgroundNode, one, { {}, one });
  if (!background || hasEncodedPart(*background) || background->shape().type != typeOf(group))
  {
    group.refuse("has a background of another type");
  }
  const Shape& shape = background->shape();
  const Buffer memory = expanded(*background);
  const auto* tuple = static_cast<const std::byte*>(memory.get());
  const sparse::Format format{ group.has("Name") ? group.text("Name") : "", shape.type,
    shape.components, { tuple, tuple + shape.bytes() } };
  if (topology.blocks() == 0)
  {
    return cut(std::make_shared<sparse::SparseArray>(
                 topology, sparse::Channel::allocate(format, Space::Host, 0)),
      box);
  }

  // Values are in the order of their blocks, so only those from the box's first to its last count.
  const std::vector<sparse::Span> runs =
    topology.runsIn(box.movedBy(topology.layout.domain.origin));
  const sparse::Span blocks =
    runs.empty() ? sparse::Span{ 0, 1 } : sparse::Span{ runs.front().first, runs.back().end };
  std::shared_ptr<const Source> values;
  if (group.hasChild("Bricks"))
  {
    const BrickStack stack(topology);
    values = stack.unstacked(readOnly(
      group.child("Bricks"), stack.boxOf({ 0, topology.blocks() }).size, stack.boxOf(blocks)));
  }
  else
  {
    values =
      readOnly(group.child("Values"), { topology.voxels, 1, 1 }, topology.placesOf(blocks).box());
  }
  if (values->shape().type != format.type || values->shape().components != format.components)
  {
    group.refuse("has values of another type than its background");
  }
  return cut(std::make_shared<sparse::SparseArray>(topology, format, values), box);
}

Fills fillsOfValuesIn(const h5::Node& group)
{
  const char* link = group.hasChild("Bricks") ? "Bricks" : "Values";
  const Encoding* encoding = group.hasChild(link) ? encodingOfValues(group.child(link)) : nullptr;
  return encoding ? encoding->fillsIn(group.child(link)) : Fills();
}

std::shared_ptr<const Source> joinSparse(const std::vector<Piece>& pieces)
{
  if (!sparse::areSparseAlike(pieces))
  {
    return nullptr;
  }
  const sparse::BlockMap whole = sparse::joinedMapOf(pieces);
  return std::make_shared<sparse::SparseArray>(whole.topology, whole.channels.front());
}

} // namespace

const Encoding kSparseEncoding{ sparse::SparseArray::kEncoding, "Sparse", nullptr, writeSparse,
  readSparse, fillsOfValuesIn, joinSparse };

} // namespace vkern::vkh5
