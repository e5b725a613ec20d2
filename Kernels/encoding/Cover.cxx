#include "encoding/Cover.h"

#include "core/Overlaps.h"
#include "source/Conversion.h"
#include "source/JoinedSource.h"

namespace vkern
{

Cover::Cover(std::vector<Piece> pieces, const std::vector<PieceExtent>& extents)
  : whole(boundsOf(mapped(extents, &PieceExtent::all)))
{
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

std::shared_ptr<const Source> joinedAs(const Shape& shape, std::vector<Piece> parts, bool masks)
{
  for (Piece& part : parts)
  {
    part.values = converted(part.values, shape.type, masks ? part.blanks : Blanks{});
  }
  return JoinedSource::of(shape, std::move(parts));
}

} // namespace vkern
