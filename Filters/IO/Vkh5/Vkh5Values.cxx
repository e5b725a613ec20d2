#include "IO/Vkh5/Vkh5Values.h"

#include "IO/Vkh5/Vkh5Encodings.h"

namespace vkern::vkh5
{
namespace
{

// In the order of ScalarType.
constexpr const char* kTypeNames[] = { "int32", "int64", "float32", "float64", "int8", "int16",
  "uint8", "uint16", "uint32", "uint64" };

template <class Test>
const Encoding* encodingWhere(const Test& test)
{
  const auto* found = std::find_if(std::begin(kEncodings), std::end(kEncodings), test);
  return found == std::end(kEncodings) ? nullptr : *found;
}

/// Returns the piece as one of the source that it shows a box of, if there is one.
Piece unwrapped(const Piece& piece)
{
  const std::vector<Piece> inner = piecesOf(piece.values);
  return inner.size() == 1 && inner.front().placed().contains(piece.box)
    ? inner.front().intersection(piece.box).relativeTo(minus({}, piece.origin))
    : piece;
}

} // namespace

const Encoding* encodingOf(const Source& source)
{
  const EncodedSource* encoded = asEncoded(&source);
  const Encoding* encoding = encodingWhere(
    [&](const Encoding* listed) { return encoded && listed->sourceName == encoded->encoding(); });
  if (encoded && !encoding)
  {
    throw InputError(
      "the format cannot hold the encoding '" + std::string(encoded->encoding()) + "'");
  }
  return encoding;
}

const Encoding* encodingOfGroup(const h5::Node& node)
{
  return encodingWhere([name = encodingNameOf(node)](const Encoding* encoding)
    { return encoding->groupName && encoding->groupName == name; });
}

Object writeValues(const std::shared_ptr<const Source>& source, Plan& plan, Packing packing)
{
  if (const Encoding* encoding = encodingOf(*source))
  {
    return encoding->write(source, plan);
  }
  return writeValues({ { source } }, source->shape(), {}, plan, packing);
}

Object writeValues(const std::vector<Piece>& pieces, const Shape& shape, const Ranks& ranks,
  Plan& plan, Packing packing)
{
  if (!ranks.any(anyOf(pieces, [](const Piece& piece) { return hasEncodedPart(*piece.values); })))
  {
    return writePlain(pieces, shape, ranks, plan, packing);
  }
  const std::vector<Piece> inner = mapped(pieces, unwrapped);
  for (const Encoding* encoding : kEncodings)
  {
    const auto isOther = [&](const Piece& piece)
    { return piece.values->rank() == kHere && encodingOf(*piece.values) != encoding; };
    if (encoding->writeJoined && !ranks.any(anyOf(inner, isOther)))
    {
      if (std::optional<Object> joined = encoding->writeJoined(inner, shape.size, ranks, plan))
      {
        return std::move(*joined);
      }
    }
  }
  return writePieces(pieces, plan, packing);
}

std::shared_ptr<const Source> readValues(const h5::Node& node, const Index3& size, const Box& box)
{
  if (isDataset(node))
  {
    const h5::Dataset dataset = datasetOf(node);
    const h5::Layout& layout = dataset.layout();
    if (layout.filters.empty() || layout.filters == std::vector{ H5Z_FILTER_DEFLATE })
    {
      return readPlain(dataset, size, box);
    }
    const Encoding* encoding = encodingWhere(
      [&](const Encoding* listed) { return listed->isInDataset && listed->isInDataset(layout); });
    if (!encoding)
    {
      node.refuse("has the unknown HDF5 filter " + std::to_string(layout.filters.front()));
    }
    return encoding->read(node, size, box);
  }
  if (encodingNameOf(node) == kPiecesEncoding)
  {
    return readPieces(node, size, box);
  }
  const Encoding* encoding = encodingOfGroup(node);
  if (!encoding)
  {
    node.refuse("has the unknown encoding '" + encodingNameOf(node) + "'");
  }
  return encoding->read(node, size, box);
}

Buffer expanded(const Source& source, const Progress& progress)
{
  Buffer values = allocate(source.shape().bytes());
  source.expand(
    { {}, source.shape().size }, interleaved(values.get(), source.shape()), Backend::Cpu, progress);
  return values;
}

Buffer readRow(const h5::Node& node, ScalarType type, Index count)
{
  const Index3 size{ count, 1, 1 };
  const auto row = node.isGroup() ? nullptr : readValues(node, size, { {}, size });
  if (!row || hasEncodedPart(*row) || row->shape().type != type || row->shape().components != 1)
  {
    node.refuse("has the wrong type");
  }
  return expanded(*row);
}

void setType(Object& object, ScalarType type)
{
  object.set("ValueType", kTypeNames[static_cast<int>(type)]);
}

ScalarType typeOf(const h5::Node& node)
{
  const auto* found =
    std::find(std::begin(kTypeNames), std::end(kTypeNames), node.text("ValueType"));
  if (found == std::end(kTypeNames))
  {
    node.refuse("has an unknown type");
  }
  return static_cast<ScalarType>(found - kTypeNames);
}

} // namespace vkern::vkh5
