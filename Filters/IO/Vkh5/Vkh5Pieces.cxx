// Arrays in a .vkh5 file that are made of boxes of others: the pieces of several ranks, or a piece
// of a composite within the whole blocks that were compressed for it.
#include "IO/Vkh5/Vkh5Encodings.h"
#include "IO/Vkh5/Vkh5Shared.h"
#include "core/Overlaps.h"

namespace vkern::vkh5
{
namespace
{

constexpr const char* kStoredBox = "StoredBox";
constexpr const char* kUsedBox = "UsedBox";
constexpr double kMaxValues = 0x1p61;

void setBox(Object& node, const char* attribute, const Box& box)
{
  const auto& [origin, size] = box;
  node.set(attribute, std::vector{ origin[0], origin[1], origin[2], size[0], size[1], size[2] });
}

Box boxOf(const h5::Node& node, const char* attribute)
{
  const auto numbers = node.get<int>(attribute, 6);
  const Box box{ { numbers[0], numbers[1], numbers[2] }, { numbers[3], numbers[4], numbers[5] } };
  if (*std::min_element(box.size.begin(), box.size.end()) < 1 || realProduct(box.size) > kMaxValues)
  {
    node.refuse("is a piece of no size, or of too many values");
  }
  return box;
}

/// A piece of the file, and what is wanted of it.
struct Part
{
  h5::Node node;
  Box stored;
  Box used;
  std::vector<Box> given{}; // what no earlier one has of that
};

std::vector<Part> partsIn(const h5::Node& group, const Box& box)
{
  std::vector<Part> parts;
  for (Index number = 0, count = group.childCount(); number < count; ++number)
  {
    const h5::Node node = group.child(std::to_string(number));
    const Box stored = boxOf(node, kStoredBox);
    const Box used = boxOf(node, kUsedBox).intersection(box);
    if (!used.isEmpty() && (!stored.contains(used) || encodingNameOf(node) == kPiecesEncoding))
    {
      node.refuse("does not hold its piece");
    }
    if (!used.isEmpty())
    {
      const bool isShared = encodingNameOf(node) == kSharedEncoding;
      parts.push_back({ isShared ? h5::Node(sharedDatasetOf(node)) : node, stored, used });
    }
  }
  // One that has it all is best, though another shares a face with it.
  const auto whole =
    std::find_if(parts.begin(), parts.end(), [&](const Part& part) { return part.used == box; });
  if (whole != parts.end())
  {
    return { *whole };
  }
  auto next = parts.begin();
  for (const std::vector<Box>& given : firstHeldOf(mapped(parts, &Part::used)))
  {
    next++->given = given;
  }
  if (!fill(flatMapped(parts, &Part::given), box))
  {
    group.refuse("lacks a piece");
  }
  return parts;
}

/// Returns null unless the encoding of the first piece can make one source of all pieces.
std::shared_ptr<const Source> joinedInEncoding(const std::vector<Piece>& pieces)
{
  const Encoding* first = encodingOf(*pieces.front().values);
  return first && first->join ? first->join(pieces) : nullptr;
}

void addPiece(Object& group, const Piece& piece, Plan& plan, Packing packing)
{
  if (piece.box.isEmpty() || piece.values->rank() != kHere)
  {
    return;
  }
  const Encoding* encoding = encodingOf(*piece.values);
  if (!encoding && hasEncodedPart(*piece.values))
  {
    for (const Piece& inner : piecesOf(piece.values))
    {
      addPiece(
        group, inner.intersection(piece.box).relativeTo(minus({}, piece.origin)), plan, packing);
    }
    return;
  }
  Object& child = group.add(std::to_string(group.children.size()),
    encoding && encoding->writeParts
      ? writeShared(piece, plan)
      : writeValues(encoding ? piece.values : partOf(piece.values, {}, piece.box), plan, packing));
  child.stored = encoding ? Box{ piece.origin, piece.values->shape().size } : piece.placed();
  child.used = piece.placed();
  setBox(child, kStoredBox, child.stored);
  setBox(child, kUsedBox, child.used);
}

} // namespace

std::vector<std::vector<Box>> firstHeldOf(const std::vector<Box>& boxes)
{
  auto held = mapped(boxes, [](const Box& box) { return std::vector(!box.isEmpty(), box); });
  for (const auto& [earlier, later] : overlapsAmong(boxes))
  {
    held[later] = without(held[later], boxes[earlier]);
  }
  return held;
}

std::vector<Piece> disjoint(const std::vector<Piece>& pieces)
{
  auto piece = pieces.begin();
  return flatMapped(firstHeldOf(mapped(pieces, &Piece::placed)), [&](const std::vector<Box>& held)
    { return mapped(held, [&own = *piece++](const Box& box) { return own.intersection(box); }); });
}

std::vector<RankBox> chunksWithRanks(const ChunkGrid& grid, const std::vector<Piece>& pieces)
{
  std::vector<RankBox> chunks = generated(grid.count(),
    [&](Index chunk) { return RankBox{ grid[chunk].intersection({ {}, grid.size }) }; });
  for (const Piece& piece : pieces)
  {
    for (const Index chunk : grid.touching(piece.placed()))
    {
      if (holds(piece.placed(), chunks[chunk].box.origin))
      {
        chunks[chunk].rank = piece.values->rank();
      }
    }
  }
  return chunks;
}

bool hasEncodedPart(const Source& source)
{
  if (const auto* joined = dynamic_cast<const JoinedSource*>(&source))
  {
    return anyOf(
      joined->pieces(), [](const Piece& piece) { return hasEncodedPart(*piece.values); });
  }
  return asEncoded(&source) != nullptr;
}

Object writePieces(const std::vector<Piece>& pieces, Plan& plan, Packing packing)
{
  Object group;
  group.merging = Merging::InTurn;
  group.set(kEncodingKey, kPiecesEncoding);
  for (const Piece& piece : pieces)
  {
    addPiece(group, piece, plan, packing);
  }
  return group;
}

std::shared_ptr<const Source> readPieces(const h5::Node& group, const Index3& size, const Box& box)
{
  const std::vector<Part> parts = partsIn(group, box.intersection({ {}, size }));
  std::vector<Piece> pieces;
  for (const Part& part : parts)
  {
    auto values = readValues(part.node, part.stored.size, part.used.relativeTo(part.stored.origin));
    if (parts.size() == 1)
    {
      return values;
    }
    const Shape& first = (pieces.empty() ? values : pieces.front().values)->shape();
    if (values->shape().type != first.type || values->shape().components != first.components)
    {
      part.node.refuse("has another type than the first piece");
    }
    for (const Box& given : part.given)
    {
      pieces.push_back(
        Piece{ values, given.relativeTo(part.used.origin), part.used.origin }.relativeTo(
          box.origin));
    }
  }
  const Shape shape = pieces.front().values->shape().withSize(box.size);
  if (product(shape.size) > INT64_MAX / shape.tupleBytes())
  {
    group.refuse("is larger than the file");
  }
  const auto encoded = joinedInEncoding(pieces);
  return encoded ? encoded : JoinedSource::of(shape, pieces);
}

} // namespace vkern::vkh5
