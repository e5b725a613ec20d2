#include "vtkMergeSparseBlocks.h"

#include "Alignment.h"
#include "Boxes.h"
#include "MissingValues.h"
#include "SparseProperties.h"
#include "SparseVolume.h"

#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>

#include <map>
#include <set>

using namespace vkern;

namespace
{

/// The sparse arrays on the points or the cells of one input.
struct Side
{
  Side() = default;
  Side(vtkDataObject* volume, const Grids& grids, bool ofCells, Backend backend)
    : lattice(grids.empty() ? Lattice{ ofCells } : latticeOf(volume, grids, ofCells))
    , maps(mapsOf(lattice, backend))
  {
    std::vector<std::size_t> sparse;
    for (std::size_t index = 0; index < maps.size(); ++index)
    {
      if (maps[index])
      {
        sparse = { index };
      }
    }
    for (const std::size_t index : grids.ranks().joined(sparse))
    {
      const LatticePiece& piece = lattice.pieces[index];
      labels = labels && !piece.isHere() ? labels : attributesOf(piece.grid, ofCells);
    }
  }

  Lattice lattice{};
  Maps maps;
  vtkDataSetAttributes* labels = nullptr; // null if there is no sparse array
};

/// Of points and of cells.
using Sides = std::array<Side, 2>;

/// Where `box` ends with `before`, it ends with `after`.
Box stretched(Box box, const Box& before, const Box& after)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    box = box.between(axis,
      box.origin[axis] == before.origin[axis] ? after.origin[axis] : box.origin[axis],
      box.end(axis) == before.end(axis) ? after.end(axis) : box.end(axis));
  }
  return box;
}

/// Leaves just the sparse arrays, since no other can reach beyond its grid.
void growPiece(
  vtkDataSet* grid, const Box& points, bool ofCells, std::optional<sparse::BlockMap>& map)
{
  setExtent(grid, points);
  vtkDataSetAttributes* attributes = attributesOf(grid, ofCells);
  for (int index = attributes->GetNumberOfArrays() - 1; index >= 0; --index)
  {
    const char* name = attributes->GetArrayName(index);
    if (rankOf(grid) == kHere && (!map || !name || !map->find(name)))
    {
      attributes->RemoveArray(index);
    }
  }
  if (map)
  {
    map->topology = within(map->topology, { points.origin, sizeOf(grid, ofCells) });
  }
}

void requireSameAxes(const Index3& first, const Index3& second)
{
  if (!std::equal(first.begin(), first.end(), second.begin(),
        [](Index a, Index b) { return (a > 1) == (b > 1); }))
  {
    throw InputError("Input and Other cannot be merged: their cells do not lie in one plane or "
                     "have one dimension. Merge point arrays instead.");
  }
}

void requireSparseArrays(const Grids& grids, const Sides& sides, const std::string& property)
{
  if (!grids.empty() && !sides[0].labels && !sides[1].labels)
  {
    throw InputError(property + " has no sparse array. Apply To Sparse Blocks to it first.");
  }
}

/// The work on one piece, which has at least one of the two maps.
struct Merging
{
  Merging(const LatticePiece& piece, const std::optional<sparse::BlockMap>& own,
    const std::optional<sparse::BlockMap>& other)
    : grid(piece.grid)
    , all(piece.all)
  {
    const int side = (own ? own : other).value_or(sparse::BlockMap()).topology.layout.side();
    const sparse::BlockMap none{ sparse::Topology({ all, side }) };
    first = own.value_or(none);
    second = other.value_or(none);
  }

  Workload workload() const
  {
    return { first.bytes() + second.bytes(), sparse::kMergedBytesPerCoreSecond };
  }

  /// On any thread.
  void run(
    sparse::Overlay overlay, sparse::Operation operation, Backend backend, const Progress& progress)
  {
    const sparse::BlockMap moved =
      shift(second, minus(all.origin, second.topology.layout.domain.origin));
    sparse::runInSpace(backend, workload(), progress, [&](Space space)
      { result = merge(first.in(space), moved.in(space), overlay, operation).in(Space::Host); });
  }

  vtkDataSet* grid;
  Box all;
  sparse::BlockMap first;
  sparse::BlockMap second;
  sparse::BlockMap result;
};

struct Settings
{
  sparse::Overlay overlay;
  sparse::Operation operation;
  Backend backend;
  std::vector<double> fills;
  bool findsSentinels;
};

class Merger
{
public:
  Merger(
    Settings settings, vtkDataObject* volume, Grids grids, vtkDataObject* other, Grids otherGrids)
    : settings_(std::move(settings))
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

  void run(bool mayGrow, const Progress& progress)
  {
    if (!isPaired_ && mayGrow && settings_.overlay == sparse::Overlay::Union &&
      grids_.areOneGrid() && !grids_.empty())
    {
      grow();
    }
    for (const bool ofCells : { false, true })
    {
      if (own_[ofCells].labels || other_[ofCells].labels)
      {
        mergeOn(ofCells, isPaired_ ? other_[ofCells].maps : cutToFit(ofCells),
          partOf(progress, ofCells, 1, 2));
      }
    }
  }

private:
  /// `others` has an entry for each piece of the input.
  void mergeOn(bool ofCells, Maps others, const Progress& progress)
  {
    Side& own = own_[ofCells];
    const bool isAlone = !other_[ofCells].labels && !otherGrids_.empty();
    const sparse::Overlay overlay = isAlone ? sparse::Overlay::Union : settings_.overlay;
    findMissingNumbers(own.maps);
    findMissingNumbers(others);
    std::vector<Merging> mergings;
    std::vector<Workload> workloads;
    for (std::size_t index = 0; index < grids_.size(); ++index)
    {
      if (own.maps[index] || (others[index] && overlay == sparse::Overlay::Union))
      {
        workloads.push_back(
          mergings.emplace_back(own.lattice.pieces[index], own.maps[index], others[index])
            .workload());
      }
    }
    runOnMaps(settings_.backend, workloads, progress,
      [&](std::size_t place, Backend chosen, const Progress& part)
      { mergings[place].run(overlay, settings_.operation, chosen, part); });
    for (const Merging& merging : mergings)
    {
      addChannels(merging.result, attributesOf(merging.grid, ofCells), other_[ofCells].labels,
        settings_.backend);
    }
  }

  void grow()
  {
    const auto pointsOf = [](vtkDataSet* grid) { return boxOf(extentOf(grid)); };
    const Box before = hullOf(grids_);
    Box hull = before;
    for (vtkDataSet* grid : otherGrids_)
    {
      hull = hull.around(pointsOf(grid).movedBy(offsetBetween(grids_.front(), grid)));
    }
    if (hull == before)
    {
      return;
    }
    requireSameAxes(own_[1].labels ? before.size : hull.size, hull.size);
    requireDomain({ hull.origin, minus(hull.size, { 1, 1, 1 }) },
      "Merge grids that lie closer together, or use larger voxels.");
    for (std::size_t index = 0; index < grids_.size(); ++index)
    {
      const Box points = stretched(pointsOf(grids_[index]), before, hull);
      growPiece(grids_[index], points, false, own_[0].maps[index]);
      growPiece(grids_[index], points, true, own_[1].maps[index]);
    }
    own_[0].lattice = latticeOf(volume_, grids_, false);
    own_[1].lattice = latticeOf(volume_, grids_, true);
  }

  /// The other grid's voxels on each piece of the input, where the two are split differently.
  Maps cutToFit(bool ofCells) const
  {
    const Lattice& lattice = own_[ofCells].lattice;
    const Side& other = other_[ofCells];
    if (!other.labels || grids_.empty())
    {
      return Maps(grids_.size());
    }
    const LatticePiece& reference = lattice.pieces.front();
    const Index3 toLattice = minus(reference.all.origin, boxOf(extentOf(reference.grid)).origin);
    std::vector<sparse::HeldMap> held;
    Index outside = 0;
    for (std::size_t index = 0; index < other.maps.size(); ++index)
    {
      const LatticePiece& piece = other.lattice.pieces[index];
      const Box extent = boxOf(extentOf(piece.grid));
      const Index3 offset = plus(offsetBetween(reference.grid, piece.grid), toLattice);
      requireSameAxes(ofCells ? sizeOf(reference.grid, false) : extent.size, extent.size);
      const Index3 move = minus(extent.movedBy(offset).origin, piece.all.origin);
      auto& [place, map] =
        held.emplace_back(heldPartOf(other.maps[index], piece, other.lattice.foreignBits()));
      place.box = place.box.movedBy(move);
      if (map && lattice.whole)
      {
        map = shift(*map, move);
        outside += map->topology.voxels - within(map->topology, *lattice.whole).voxels;
      }
    }
    if (!lattice.whole)
    {
      throw InputError("The blocks of Input tile no lattice, so Other must have the same blocks.");
    }
    outside = lattice.ranks.sum(outside);
    if (settings_.overlay == sparse::Overlay::Union && outside > 0)
    {
      throw InputError(std::to_string(outside) +
        " active voxels of Other lie outside the extent of "
        "Input. Give the boxes of a single image as Input, and it will grow.");
    }
    std::vector<Place> places;
    places.reserve(lattice.pieces.size());
    for (const LatticePiece& piece : lattice.pieces)
    {
      places.push_back({ piece.all, rankOf(piece.grid) });
    }
    return fetch(held, places, lattice.ranks);
  }

  /// Those of each array on all pieces together.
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
    std::set<std::tuple<std::string, ScalarType, int>> kinds;
    for (const sparse::Format& format : grids_.ranks().joined(formats))
    {
      kinds.emplace(format.name, format.type, format.components);
    }
    for (const auto& kind : kinds)
    {
      const auto [first, end] = channels.equal_range(kind);
      Sources values;
      std::transform(first, end, std::back_inserter(values),
        [](const auto& entry) { return std::make_shared<PlainSource>(entry.second->views()); });
      const std::vector<double> fills =
        missingNumbersOf(values, { std::get<1>(kind), {}, std::get<2>(kind) }, settings_.fills,
          settings_.findsSentinels, grids_.ranks());
      std::for_each(first, end, [&](const auto& entry) { entry.second->format.fills = fills; });
    }
  }

  Settings settings_;
  vtkDataObject* volume_;
  Grids grids_;
  Grids otherGrids_;
  bool isPaired_;
  Sides own_;
  Sides other_;
};

} // namespace

vtkStandardNewMacro(vtkMergeSparseBlocks);

vtkMergeSparseBlocks::vtkMergeSparseBlocks()
{
  this->SetNumberOfInputPorts(2);
  this->Boxes = BoxesAre::Kept;
}

void vtkMergeSparseBlocks::Run(vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  if (this->Topology < 0 || this->Topology > static_cast<int>(sparse::Overlay::Difference))
  {
    throw InputError("Topology must be 'Union', 'Intersection' or 'Difference'.");
  }
  const Settings settings{ static_cast<sparse::Overlay>(this->Topology),
    operationOf(this->Operation), this->GetUsableBackend(), this->FillValues, this->AutoFill };
  const bool givesBoxes = this->HasBoxes();
  vtkDataObject* volume = vtkDataObject::GetData(outputs);
  const Grids grids = copyVolume(vtkDataObject::GetData(inputs[0]), volume, this->GetRanks());
  vtkDataObject* other = vtkDataObject::GetData(inputs[1]);
  const Grids otherGrids = requireGrids(other, this->GetRanks());

  // The boxes of no points have a lattice, but no extent yet.
  auto* image = vtkImageData::SafeDownCast(volume);
  if (givesBoxes && image && grids.empty() && !otherGrids.empty() && otherGrids.areOneGrid() &&
    settings.overlay == sparse::Overlay::Union)
  {
    offsetBetween(image, otherGrids.front());
    image->ShallowCopy(other);
    return;
  }
  Merger(settings, volume, grids, other, otherGrids).run(givesBoxes, this->GetProgressReporter());
  if (!givesBoxes)
  {
    exposeSparseArrays(grids);
  }
}
