#include "Arrays/MissingValues.h"

#include "Arrays/ArraySource.h"
#include "Arrays/Table.h"

namespace vkern
{

Fills fillValuesOf(const VolumeArray& array)
{
  Fills fills;
  addFills(
    fills, flatMapped(array.pieces, [](const ArrayPiece& own) { return fillValuesOf(own.array); }));
  return fills;
}

Sources searchablePiecesOf(const VolumeArray& array)
{
  const auto isHere = [](const ArrayPiece& own) { return rankOf(own.array) == kHere; };
  return mapped(filtered(array.pieces, isHere),
    [](const ArrayPiece& own) { return searchable(sourceOf(own.array, own.size), own.blanks); });
}

Fills MissingValues::carriedBy(const VolumeArray& array) const
{
  return skipsCarried ? fillValuesOf(array) : Fills();
}

Fills MissingValues::find(const std::string& name, const Fills& carried, const Sources& pieces,
  const Shape& shape, const Ranks& ranks)
{
  FillFinder finder(asked, skipsCarried ? carried : Fills(), shape, [&] { return pieces; }, ranks);
  finder.search();
  noteSkipped(name, finder.fills());
  return finder.fills();
}

void MissingValues::noteSkipped(const std::string& name, const Fills& fills)
{
  if (!fills.empty())
  {
    addFills(skipped[name], fills);
  }
}

std::string MissingValues::summary() const
{
  return joinedText(
    skipped, "\n", [](const auto& entry) { return entry.first + ": " + listOf(entry.second); });
}

} // namespace vkern
