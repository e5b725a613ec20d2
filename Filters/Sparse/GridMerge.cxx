#include "Sparse/GridMerge.h"

#include "Grid/Alignment.h"
#include "Sparse/PieceMerge.h"
#include "Sparse/SparseProperties.h"
#include "core/Overlaps.h"
#include "source/PieceLoop.h"

#include <vtkDataSetAttributes.h>

namespace vkern
{
namespace
{

/// Holds the side of the points and the side of the cells.
using Sides = std::array<Side, 2>;

/// Where `box` ends with `before`, it ends with `after`.
Box stretched(const Box& box, const Box& before, const Box& after)
{
  const auto rangeOn = [&](int axis)
  {
    return std::pair((box.origin[axis] == before.origin[axis] ? after : box).origin[axis],
      (box.end(axis) == before.end(axis) ? after : box).end(axis));
  };
  return boxSpanning(rangeOn);
}

/// Leaves just the sparse arrays, since no other can reach beyond its grid.
void growPiece(
  vtkDataSet* grid, const Box& points, bool ofCells, std::optional<sparse::MergeInput>& input)
{
  setExtent(grid, points);
  vtkDataSetAttributes* attributes = attributesOf(grid, ofCells);
  for (int index = attributes->GetNumberOfArrays() - 1; index >= 0; --index)
  {
    const char* name = attributes->GetArrayName(index);
    if (rankOf(grid) == kHere && (!input || !name || !input->map.find(name)))
    {
      attributes->RemoveArray(index);
    }
  }
  if (input)
  {
    input->map.topology = within(input->map.topology, { points.origin, sizeOf(grid, ofCells) });
  }
}

/// Returns whether any grid has an array on its cells, or points. Collective.
bool haveArrays(const DistributedBlocks& grids, bool ofCells)
{
  return grids.ranks().any(anyOf(
    grids, [&](vtkDataSet* grid) { return attributesOf(grid, ofCells)->GetNumberOfArrays() > 0; }));
}

void requireSparseArrays(
  const DistributedBlocks& grids, const Sides& sides, const std::string& property)
{
  if (!grids.empty() && !sides[0].labels && !sides[1].labels)
  {
    throw InputError(property + " has no sparse array. Apply To Sparse Blocks to it first.");
  }
}

/// A sparse array would replace a plain one of its name, or leave it out of the result.
void requireNoPlainTwin(
  const Side& side, const std::vector<sparse::Cover>& sparseOnes, const std::string& property)
{
  const std::set<std::string> names = namesIn(sparseOnes);
  for (std::size_t index = 0; index < side.ownership.pieces.size(); ++index)
  {
    const OwnedPiece& piece = side.ownership.pieces[index];
    const std::optional<sparse::BlockMap>& map = side.maps[index];
    for (const std::string& name : names)
    {
      if (piece.isHere() && !(map && map->find(name)) &&
        attributesOf(piece.grid, side.ownership.isOfCells)->HasArray(name.c_str()))
      {
        throw InputError("Array '" + name + "' is sparse in one grid, but not in " + property +
          ". Make it sparse in both, or remove it from one with Pass Arrays.");
      }
    }
  }
}

class GridMerge
{
public:
  GridMerge(MergeSettings settings, vtkDataObject* volume, DistributedBlocks grids,
    vtkDataObject* other, DistributedBlocks otherGrids)
    : settings_(settings)
    , volume_(volume)
    , grids_(std::move(grids))
    , otherGrids_(std::move(otherGrids))
    , isPaired_(haveSamePoints(grids_, otherGrids_))
  {
    for (const bool ofCells : { false, true })
    {
      own_[ofCells].maps.resize(grids_.size());
      if (haveArrays(grids_, ofCells) || haveArrays(otherGrids_, ofCells))
      {
        own_[ofCells] = Side(volume, grids_, ofCells, settings_.backend);
        other_[ofCells] = Side(other, isPaired_ ? otherGrids_ : sparseAmong(otherGrids_, ofCells),
          ofCells, settings_.backend);
      }
    }
    requireSparseArrays(grids_, own_, "Input");
    requireSparseArrays(otherGrids_, other_, "Other");
    if (!grids_.empty() && !otherGrids_.empty() && !(own_[0].labels && other_[0].labels) &&
      !(own_[1].labels && other_[1].labels))
    {
      throw InputError("Input and Other cannot be merged: one has sparse point arrays, and the "
                       "other sparse cell arrays. Convert one with Point Data to Cell Data first.");
    }
  }

  void run(const Progress& progress)
  {
    for (const bool ofCells : { false, true })
    {
      prepare(ofCells);
    }
    if (!isPaired_ && settings_.mayGrow && settings_.overlay == sparse::Overlay::Union &&
      grids_.areOneGrid() && !grids_.empty())
    {
      grow();
    }
    for (const bool ofCells : { false, true })
    {
      if (own_[ofCells].labels || other_[ofCells].labels)
      {
        mergeOn(ofCells, partOf(progress, ofCells, 1, 2));
      }
    }
  }

private:
  /// The points or cells on which only the first grid has sparse arrays keep all their voxels.
  sparse::Overlay overlayOn(bool ofCells) const
  {
    return !other_[ofCells].labels && !otherGrids_.empty() ? sparse::Overlay::Union
                                                           : settings_.overlay;
  }

  /// Finds out which values are missing and which voxels are empty.
  void prepare(bool ofCells)
  {
    Side& own = own_[ofCells];
    Side& other = other_[ofCells];
    const bool isUnion = overlayOn(ofCells) == sparse::Overlay::Union;
    if (own.labels)
    {
      findMissingNumbers(own.maps);
    }
    if (other.labels)
    {
      findMissingNumbers(other.maps);
    }
    if (own.labels && !isUnion)
    {
      deactivateEmptyVoxels(
        own.maps, own.ownership, settings_.emptyVoxels, "Input", settings_.backend);
    }
    if (other.labels && (!isUnion || settings_.operation == sparse::Operation::Last))
    {
      deactivateEmptyVoxels(
        other.maps, other.ownership, settings_.emptyVoxels, "Other", settings_.backend);
    }
    inputs_[ofCells] = inputsOf(own, grids_.size(), isUnion);
  }

  void mergeOn(bool ofCells, const Progress& progress)
  {
    const Side& own = own_[ofCells];
    const Side& other = other_[ofCells];
    const sparse::Overlay overlay = overlayOn(ofCells);
    const std::vector<sparse::Cover> ownCovers = coversOf(own, grids_.ranks());
    const std::vector<sparse::Cover> otherCovers = coversOf(other, grids_.ranks());
    const bool takesValues = overlay != sparse::Overlay::Difference;
    MergeFormats formats(
      ownCovers, takesValues ? otherCovers : std::vector<sparse::Cover>(), settings_.operation);
    if (takesValues)
    {
      requireNoPlainTwin(own, otherCovers, "Input");
    }
    if (overlay == sparse::Overlay::Union)
    {
      requireNoPlainTwin(other, ownCovers, "Other");
    }

    const Inputs others = isPaired_
      ? inputsOf(other, grids_.size(), true)
      : cutToFit(other, own.ownership, overlay == sparse::Overlay::Union);
    std::vector<PieceMerge> merges;
    for (std::size_t index = 0; index < grids_.size(); ++index)
    {
      const std::optional<sparse::MergeInput>& input = inputs_[ofCells][index];
      if (input || (others[index] && overlay == sparse::Overlay::Union))
      {
        merges.emplace_back(own.ownership.pieces[index], input, others[index]);
      }
    }
    std::vector<sparse::MergeResult> results;
    do
    {
      results.assign(merges.size(), {});
      runOnPieces(settings_.backend, mapped(merges, &PieceMerge::workload), progress,
        [&](std::size_t place, Backend chosen, const Progress& part)
        {
          results[place] = merges[place].run(overlay, settings_.operation, formats, chosen, part);
        });
    } while (formats.adaptTo(results, grids_.ranks()));
    for (std::size_t place = 0; place < merges.size(); ++place)
    {
      addChannels(results[place].map, attributesOf(merges[place].grid, ofCells), other.labels,
        settings_.backend);
      merges[place].unblankWhereFilled(results[place].map, ofCells);
    }
  }

  void grow()
  {
    const auto pointsOf = [](vtkDataSet* grid) { return boxOf(extentOf(grid)); };
    const Box before = boundingExtentOf(grids_);
    Box bounding = before;
    for (vtkDataSet* grid : otherGrids_)
    {
      bounding =
        bounding.boundingUnion(pointsOf(grid).movedBy(offsetBetween(grids_.front(), grid)));
    }
    if (bounding == before)
    {
      return;
    }
    requireSameAxes(own_[1].labels ? before.size : bounding.size, bounding.size);
    requireDomain({ bounding.origin, minus(bounding.size, { 1, 1, 1 }) },
      "Merge grids that lie closer together, or use larger voxels.");
    for (std::size_t index = 0; index < grids_.size(); ++index)
    {
      const Box points = stretched(pointsOf(grids_[index]), before, bounding);
      growPiece(grids_[index], points, false, inputs_[0][index]);
      growPiece(grids_[index], points, true, inputs_[1][index]);
    }
    own_[0].ownership = ownershipOf(volume_, grids_, false);
    own_[1].ownership = ownershipOf(volume_, grids_, true);
  }

  /// Gives each channel the fill values that its array carries on any piece, the listed ones, and
  /// the sentinels. Collective.
  void findMissingNumbers(Maps& maps) const
  {
    std::vector<sparse::Format> formats;
    std::multimap<std::tuple<std::string, ScalarType, int>, sparse::Channel*> channels;
    for (std::optional<sparse::BlockMap>& map : maps)
    {
      if (!map)
      {
        continue;
      }
      for (sparse::Channel& channel : map->channels)
      {
        const sparse::Format& format = formats.emplace_back(channel.format);
        channels.emplace(std::tuple(format.name, format.type, format.components), &channel);
      }
    }
    std::map<std::tuple<std::string, ScalarType, int>, std::set<double>> kinds;
    for (const sparse::Format& format : grids_.ranks().allGatherV(formats))
    {
      kinds[{ format.name, format.type, format.components }].insert(
        format.fills.begin(), format.fills.end());
    }
    for (const auto& [kind, known] : kinds)
    {
      const auto [first, end] = channels.equal_range(kind);
      Sources values;
      for (auto entry = first; entry != end; ++entry)
      {
        const sparse::Channel& channel = *entry->second;
        for (const Components& views : { channel.views(), channel.format.backgroundViews() })
        {
          values.push_back(searchable(std::make_shared<PlainSource>(views)));
        }
      }
      const Fills fills = settings_.missing->find(std::get<0>(kind), { known.begin(), known.end() },
        values, { std::get<1>(kind), {}, std::get<2>(kind) }, grids_.ranks());
      std::for_each(first, end, [&](const auto& entry) { entry.second->format.fills = fills; });
    }
  }

  MergeSettings settings_;
  vtkDataObject* volume_;
  DistributedBlocks grids_;
  DistributedBlocks otherGrids_;
  bool isPaired_;
  Sides own_;
  Sides other_;
  std::array<Inputs, 2> inputs_; // of the first grid, on its points and its cells
};

} // namespace

void mergeGrids(const MergeSettings& settings, vtkDataObject* volume,
  const DistributedBlocks& grids, vtkDataObject* other, const DistributedBlocks& otherGrids,
  const Progress& progress)
{
  GridMerge(settings, volume, grids, other, otherGrids).run(progress);
}

} // namespace vkern
