#include "Arrays/MissingValues.h"

#include "Arrays/Table.h"

namespace vkern
{

Fills fillValuesOf(const VolumeArray& array)
{
  Fills fills;
  for (const ArrayPiece& piece : array.pieces)
  {
    addFills(fills, fillValuesOf(piece.array));
  }
  return fills;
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
  std::string lines;
  for (const auto& [name, fills] : skipped)
  {
    lines += (lines.empty() ? "" : "\n") + name + ": " + listOf(fills);
  }
  return lines;
}

} // namespace vkern
