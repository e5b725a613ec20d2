#include "IO/Vkh5/Vkh5SubExtents.h"

#include "Grid/BlockOwnership.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>

#include <set>

namespace vkern::vkh5
{
namespace
{

std::set<std::tuple<std::string, int, int>> kindsOfArrays(vtkDataSet* grid, bool ofCells)
{
  std::set<std::tuple<std::string, int, int>> kinds;
  vtkDataSetAttributes* attributes = attributesOf(grid, ofCells);
  for (vtkAbstractArray* array : arraysIn(attributes))
  {
    if (!array->GetName())
    {
      throw InputError("an array has no name, by which the ranks' pieces could be matched");
    }
    if (array != attributes->GetGhostArray())
    {
      kinds.emplace(array->GetName(), array->GetDataType(), array->GetNumberOfComponents());
    }
  }
  return kinds;
}

/// Returns the names of the arrays whose pieces are all parts of one whole. Collective.
std::set<std::string> jointArraysOf(
  const DistributedBlocks& pieces, const BlockOwnership& ownership, const Box& whole, bool ofCells)
{
  std::set<std::string> names;
  for (const auto& kind : kindsOfArrays(pieces.front(), ofCells))
  {
    const std::string& name = std::get<std::string>(kind);
    const auto isApart = [&](const OwnedPiece& piece)
    {
      return piece.isHere() &&
        !isPartOfWhole(attributesOf(piece.grid, ofCells)->GetAbstractArray(name.c_str()),
          piece.all.relativeTo(whole.origin), whole.size);
    };
    if (!pieces.ranks().any(anyOf(ownership.pieces, isApart)))
    {
      names.insert(name);
    }
  }
  return names;
}

void addSubExtents(
  const DistributedBlocks& pieces, std::map<vtkDataSet*, GridSubExtent>& subExtents)
{
  for (const bool ofCells : { false, true })
  {
    const BlockOwnership ownership = ownershipOf(pieces.front(), pieces, ofCells);
    const auto isLikeFirst = [&](vtkDataSet* grid)
    {
      return grid->GetDataObjectType() == pieces.front()->GetDataObjectType() &&
        kindsOfArrays(grid, ofCells) == kindsOfArrays(pieces.front(), ofCells);
    };
    const bool isNeeded = !ofCells || !kindsOfArrays(pieces.front(), ofCells).empty();
    if ((isNeeded && !ownership.whole) || !allOf(pieces, isLikeFirst))
    {
      throw InputError(
        "the ranks' pieces of a grid do not tile it, or do not have the same arrays. "
        "Make them partitions of their own");
    }
    const Box whole = ownership.whole.value_or(Box());
    const bool needsGhosts = ownership.hasMarks() &&
      anyOf(pieces, [&](vtkDataSet* grid) { return attributesOf(grid, ofCells)->GetGhostArray(); });
    const std::set<std::string> jointArrays = jointArraysOf(pieces, ownership, whole, ofCells);
    for (const OwnedPiece& piece : ownership.pieces)
    {
      if (!piece.isHere())
      {
        continue;
      }
      GridSubExtent& subExtent = subExtents[piece.grid];
      subExtent.arrays[ofCells] = { whole.size, piece.all.relativeTo(whole.origin).origin,
        piece.real.relativeTo(whole.origin), jointArrays };
      subExtent.needsGhosts[ofCells] = needsGhosts;
      subExtent.wholePoints = ofCells ? subExtent.wholePoints : whole;
      if (auto* image = vtkImageData::SafeDownCast(piece.grid))
      {
        const Index3 zero = boxOf(image->GetExtent()).relativeTo(piece.all.origin).origin;
        image->TransformIndexToPhysicalPoint(static_cast<int>(zero[0]), static_cast<int>(zero[1]),
          static_cast<int>(zero[2]), subExtent.origin.data());
      }
    }
  }
}

} // namespace

std::map<vtkDataSet*, GridSubExtent> subExtentsOf(vtkDataObject* volume, const Ranks& ranks)
{
  std::map<vtkDataSet*, GridSubExtent> subExtents;
  const int type = volume->GetDataObjectType();
  if (ranks.areSeveral() && type != VTK_PARTITIONED_DATA_SET &&
    type != VTK_PARTITIONED_DATA_SET_COLLECTION)
  {
    for (const DistributedBlocks& pieces : gridsOf(volume, ranks).byLeaf())
    {
      if (pieces.size() > 1)
      {
        addSubExtents(pieces, subExtents);
      }
    }
  }
  return subExtents;
}

} // namespace vkern::vkh5
