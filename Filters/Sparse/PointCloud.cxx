#include "Sparse/PointCloud.h"

#include "Arrays/ArraySelection.h"
#include "Arrays/ArraySource.h"
#include "Grid/Blanking.h"
#include "Grid/BlockOwnership.h"
#include "Grid/GridPoints.h"
#include "core/Error.h"
#include "core/Overlaps.h"
#include "sparse/MapOperations.h"

#include <vtkPointData.h>

#include <set>

namespace vkern
{
namespace
{

using Blocks = std::vector<vtkDataSet*>;

Index3 sizeOfPoints(vtkDataSet* block)
{
  return extentOf(block) ? sizeOf(block, false) : Index3{ block->GetNumberOfPoints(), 1, 1 };
}

/// Calls `write` with each block and its part of the channel, in the shape of its points.
template <class Write>
sparse::Channel joined(const Blocks& blocks, Index count, sparse::Format format, Write write)
{
  sparse::Channel row = sparse::Channel::allocate(std::move(format), Space::Host, count);
  std::byte* next = row.values.data();
  for (vtkDataSet* block : blocks)
  {
    const Shape shape = row.format.shapeOf(0).withSize(sizeOfPoints(block));
    write(block, interleaved(next, shape));
    next += shape.bytes();
  }
  return row;
}

void expandTo(const Components& part, vtkDataArray* array)
{
  sourceOf(array, part.front().size)->expand({ {}, part.front().size }, part, Backend::Cpu);
}

vtkDataArray* storedPointsOf(vtkDataSet* block)
{
  return geometryOf(block).size() == 1 ? geometryOf(block).front() : nullptr;
}

void writePositions(vtkDataSet* block, const Components& part)
{
  const Index3& size = part.front().size;
  vtkDataArray* stored = storedPointsOf(block);
  if (stored && stored->GetNumberOfTuples() == product(size) &&
    stored->GetDataType() == (part.front().type == ScalarType::Float32 ? VTK_FLOAT : VTK_DOUBLE))
  {
    expandTo(part, stored);
    return;
  }
  auto* positions = part.front().at<std::array<double, 3>>({});
  if (!extentOf(block))
  {
    for (Index point = 0; point < size[0]; ++point)
    {
      block->GetPoint(point, positions[point].data());
    }
    return;
  }
  const GridPoints points(block);
  forEachPosition(size, [&](const Index3& at) { positions[flatten(at, size)] = points.at(at); });
}

/// Structured blocks share points that no ghost array marks.
Storage<std::uint8_t> leftOutOf(
  const BlockOwnership& ownership, const DistributedBlocks& blocks, Index count)
{
  if (blocks.size() == 1 && !ghostFlagsOf(blocks.front(), false))
  {
    return {};
  }
  auto piece = ownership.pieces.begin();
  Storage<std::uint8_t> flags(Space::Host, count);
  std::uint8_t* next = flags.data();
  for (vtkDataSet* block : blocks)
  {
    const Index3 size = sizeOfPoints(block);
    const PieceExtent whole{ { {}, size }, {}, { { {}, size } } };
    const OwnedPiece own =
      extentOf(block) ? *piece++ : OwnedPiece{ whole, block, ghostFlagsOf(block, false) };
    if (!own.isHere())
    {
      continue;
    }
    if (own.ghosts)
    {
      requireLength(own.ghosts, size, false);
    }
    std::fill_n(next, product(size), 1);
    for (const Box& box : own.owned)
    {
      for (Index item = 0; item < product(box.size); ++item)
      {
        const Index point =
          flatten(plus(box.relativeTo(own.all.origin).origin, unflatten(item, box.size)), size);
        next[point] = own.ghosts
          ? own.ghosts->GetValue(point) & (ownership.foreignBits() | ownership.hiddenBits())
          : 0;
      }
    }
    next += product(size);
  }
  return flags;
}

/// The pieces of one grid count x fastest through all of it, and other blocks one after the other.
sparse::Channel orderOf(const DistributedBlocks& all, Index count)
{
  const bool isOneGrid = all.areOneGrid() && extentOf(all.front());
  const auto pointsOf = [&](vtkDataSet* block)
  { return isOneGrid ? boxOf(extentOf(block)) : Box{ {}, sizeOfPoints(block) }; };
  const Box whole = boundsOf(mapped(all, pointsOf));
  return joined(all.here(), count, { "", ScalarType::Int64 },
    [&](vtkDataSet* block, const Components& part)
    {
      const Box own = pointsOf(block).relativeTo(whole.origin);
      const Index first =
        (std::find(all.begin(), all.end(), block) - all.begin()) * (sparse::kMaxPoints + 1);
      for (Index point = 0; point < product(own.size); ++point)
      {
        part.front().at<Index>({})[point] = isOneGrid
          ? flatten(plus(own.origin, unflatten(point, own.size)), whole.size)
          : first + point;
      }
    });
}

/// Empty if the array can be binned.
std::string whyNotBinned(const Blocks& blocks, const std::string& name)
{
  VolumeArray found{ name, false, {} };
  for (vtkDataSet* block : blocks)
  {
    vtkDataArray* array = block->GetPointData()->GetArray(name.c_str());
    vtkDataArray* first = found.pieces.empty() ? array : found.pieces.front().array.Get();
    if (!isLike(array, first))
    {
      return blocks.size() == 1 ? "the input has no such numeric point array"
                                : "not all blocks have it as a point array of one type";
    }
    found.pieces.push_back({ array, block->GetPointData(), sizeOfPoints(block), {} });
  }
  return whyKeptPlain(found).empty() ? "" : "it holds bits, ids or VTK's own flags";
}

std::vector<vtkDataArray*> chooseArrays(const Blocks& blocks, const std::vector<std::string>& names)
{
  const std::set<std::string> wanted = wantedAmong(names);
  for (const std::string& name : wanted)
  {
    if (const std::string reason = whyNotBinned(blocks, name);
      name != kAllArrays && !reason.empty())
    {
      throw InputError("PointArrays names '" + name + "', but " + reason + ". Leave it out.");
    }
  }
  return filtered(dataArraysIn(blocks.front()->GetPointData()),
    [&](vtkDataArray* array)
    {
      const char* name = array->GetName();
      return name && wanted.count(name) + wanted.count(kAllArrays) > 0 &&
        whyNotBinned(blocks, name).empty();
    });
}

} // namespace

PointCloud pointCloudOf(
  vtkDataObject* data, const std::vector<std::string>& names, bool needsOrder, const Ranks& ranks)
{
  const DistributedBlocks all(
    data, [](vtkDataSet* block) { return block->GetNumberOfPoints() > 0; }, ranks);
  const Blocks blocks = all.here();
  const Index count = sumOf(blocks, [](vtkDataSet* block) { return product(sizeOfPoints(block)); });
  const bool isSingle = allOf(mapped(blocks, storedPointsOf),
    [](vtkDataArray* stored) { return stored && stored->GetDataType() == VTK_FLOAT; });
  sparse::requireBinnable(count);
  PointCloud cloud;
  cloud.positions = joined(blocks, count,
    { "", ranks.any(!isSingle) ? ScalarType::Float64 : ScalarType::Float32, 3 }, writePositions);
  if (all.empty())
  {
    return cloud;
  }
  const DistributedBlocks grids = all.where(extentOf);
  cloud.isLeftOut = leftOutOf(
    grids.empty() ? BlockOwnership{ false } : ownershipOf(data, grids, false), all, count);
  cloud.order = needsOrder ? orderOf(all, count) : sparse::Channel();
  const std::vector<vtkDataArray*> chosen = chooseArrays(all, names);
  cloud.carriedFills = fillValuesOf(all, false);
  cloud.originals.assign(chosen.begin(), chosen.end());
  for (vtkDataArray* first : cloud.originals)
  {
    cloud.arrays.push_back(joined(blocks, count,
      { first->GetName(), scalarTypeOfVtk(first->GetDataType()), first->GetNumberOfComponents() },
      [&](vtkDataSet* block, const Components& part)
      {
        vtkDataArray* array = block->GetPointData()->GetArray(first->GetName());
        requireLength(array, part.front().size, false);
        expandTo(part, array);
      }));
  }
  return cloud;
}

} // namespace vkern
