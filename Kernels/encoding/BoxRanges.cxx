#include "encoding/BoxRanges.h"

#include "encoding/EncodedSource.h"
#include "source/JoinedSource.h"

namespace vkern
{
namespace
{

struct Measured
{
  Box box;
  std::shared_ptr<const BrickRanges> ranges;
};

std::shared_ptr<const BrickRanges> rangesOf(
  const Piece& piece, int component, Backend backend, const Progress& progress)
{
  const auto part = partOf(piece.values, {}, piece.box);
  const EncodedSource* encoded = asEncoded(piece.values.get());
  if (!encoded) // Plain values may change at any time, and are read fastest where they lie.
  {
    return measureBrickRanges(
      *part, component, backend == Backend::Auto ? backendNear(*part) : backend, progress);
  }
  if (encoded->rangeIn(component, {}))
  {
    return nullptr;
  }
  const Index item = -1 - component;
  auto kept = encoded->cached().find<Measured>(item);
  if (!kept || !(kept->box == piece.box))
  {
    kept = std::make_shared<Measured>(
      Measured{ piece.box, measureBrickRanges(*part, component, backend, progress) });
    encoded->cached().keep(item, kept, kept->ranges->bricks().count() * Index{ sizeof(Interval) });
  }
  return kept->ranges;
}

} // namespace

BoxRanges::BoxRanges(std::vector<Piece> pieces, int component)
  : pieces_(std::move(pieces))
  , component_(component)
  , measured_(pieces_.size())
{
}

void BoxRanges::measure(Backend backend, const Progress& progress)
{
  const auto count = static_cast<Index>(pieces_.size());
  for (Index index = 0; index < count; ++index)
  {
    measured_[index] =
      rangesOf(pieces_[index], component_, backend, partOf(progress, index, 1, count));
  }
}

Interval BoxRanges::in(const Box& box) const
{
  Interval range;
  for (std::size_t index = 0; index < pieces_.size(); ++index)
  {
    const Piece& piece = pieces_[index];
    const Box part = piece.box.intersection(box.relativeTo(piece.origin));
    if (part.isEmpty())
    {
      continue;
    }
    const EncodedSource* encoded = asEncoded(piece.values.get());
    const std::optional<Interval> known = measured_[index]
      ? measured_[index]->quicklyIn(part.relativeTo(piece.box.origin))
      : encoded ? encoded->rangeIn(component_, part)
                : std::nullopt;
    range.include(known.value_or(BrickRanges::kEverything));
  }
  return range;
}

} // namespace vkern
