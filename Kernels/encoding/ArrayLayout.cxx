#include "encoding/ArrayLayout.h"

#include "core/Overlaps.h"
#include "source/Conversion.h"
#include "source/Exchange.h"

#include <cstring>

namespace vkern
{

ArrayLayout::ArrayLayout(std::vector<Piece> pieces, PieceLayout layout)
  : PieceLayout(std::move(layout))
  , whole(boundsOf(mapped(extents, &PieceExtent::all)))
{
  if (extents.empty())
  {
    parts = std::move(pieces);
    return;
  }
  const auto add = [&](std::size_t index, const std::vector<Box>& boxes)
  {
    pieces[index].origin = extents[index].all.origin;
    for (const Box& box : boxes)
    {
      parts.push_back(pieces[index].intersection(box).relativeTo(whole.origin));
    }
  };
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    add(index, extents[index].owned);
  }

  // Ghosts count where they lie outside all that is owned.
  const Box inner = boundsOf(mapped(parts, &Piece::placed)).movedBy(whole.origin);
  auto outer =
    mapped(extents, [&](const PieceExtent& extent) { return without({ extent.all }, inner); });
  for (const auto& [earlier, later] : overlapsAmong(mapped(extents, &PieceExtent::all)))
  {
    outer[later] = without(outer[later], extents[earlier].all);
  }
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    add(index, outer[index]);
  }
}

std::vector<Piece> ArrayLayout::partsHere() const
{
  return filtered(
    parts, [](const Piece& part) { return part.values->rank() == kHere && !part.box.isEmpty(); });
}

bool agreeWhereShared(const std::vector<Piece>& pieces, const ArrayLayout& layout)
{
  std::vector<RankBox> faces;
  std::vector<std::size_t> pieceOfFace;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    for (const Box& face : withoutAll({ layout.extents[index].real }, layout.extents[index].owned))
    {
      faces.push_back({ face.relativeTo(layout.whole.origin), pieces[index].values->rank() });
      pieceOfFace.push_back(index);
    }
  }
  const std::vector<std::vector<Piece>> found = fetch(layout.parts, faces, layout.ranks);
  Sources own;
  Sources ofOwners;
  for (std::size_t face = 0; face < faces.size(); ++face)
  {
    const std::size_t index = pieceOfFace[face];
    const Index3 origin = minus(layout.extents[index].all.origin, layout.whole.origin);
    for (const Piece& part : found[face])
    {
      own.push_back(partOf(pieces[index].values, origin, part.placed()));
      ofOwners.push_back(partOf(part.values, {}, part.box));
    }
  }
  Stage host(Backend::Cpu);
  const std::vector<Components> first = copiesOf(own, host);
  const std::vector<Components> second = copiesOf(ofOwners, host);
  const auto differs = [&](std::size_t part)
  {
    return std::memcmp(first[part][0].data, second[part][0].data, own[part]->shape().bytes()) != 0;
  };
  return !layout.ranks.any(!indicesWhere(own.size(), differs).empty());
}

std::shared_ptr<const Source> joinedAs(const Shape& shape, std::vector<Piece> parts, bool masks)
{
  for (Piece& part : parts)
  {
    part.values = converted(part.values, shape.type, masks ? part.blanks : Blanks{});
  }
  return JoinedSource::of(shape, std::move(parts));
}

} // namespace vkern
