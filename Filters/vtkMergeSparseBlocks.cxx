#include "vtkMergeSparseBlocks.h"

#include "Alignment.h"
#include "Boxes.h"
#include "Running.h"
#include "SparseProperties.h"
#include "SparseVolume.h"

#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>

using namespace vkern;

namespace
{

using Maps = std::vector<std::optional<sparse::BlockMap>>;

/// The sparse arrays on the points or the cells of one input.
struct Side
{
  Side(vtkDataObject* volume, const std::vector<vtkDataSet*>& grids, bool ofCells, Backend backend)
    : lattice(grids.empty() ? Lattice{ ofCells } : latticeOf(volume, grids, ofCells))
  {
    for (const LatticePiece& piece : lattice.pieces)
    {
      if (maps.emplace_back(mapOf(piece, ofCells, backend)))
      {
        labels = attributesOf(piece.grid, ofCells);
      }
    }
  }

  Lattice lattice;
  Maps maps;
  vtkDataSetAttributes* labels = nullptr; // null if there is no sparse array
};

/// Of points and of cells.
using Sides = std::array<Side, 2>;

Sides sidesOf(vtkDataObject* volume, const std::vector<vtkDataSet*>& grids, Backend backend)
{
  return { Side(volume, grids, false, backend), Side(volume, grids, true, backend) };
}

/// Leaves just the sparse arrays, since no other can reach beyond its grid.
void growImage(vtkImageData* image, const Box& points, Sides& sides)
{
  requireDomain({ points.origin, sparse::minus(points.size, { 1, 1, 1 }) },
    "Merge grids that lie closer together, or use larger voxels.");
  image->SetExtent(points.origin[0], points.end(0) - 1, points.origin[1], points.end(1) - 1,
    points.origin[2], points.end(2) - 1);
  for (const bool ofCells : { false, true })
  {
    const Box all{ points.origin, sizeOf(image, ofCells) };
    sides[ofCells].lattice = { ofCells, { { image, all, all, { all } } }, all };
    std::optional<sparse::BlockMap>& map = sides[ofCells].maps.front();
    vtkDataSetAttributes* attributes = attributesOf(image, ofCells);
    for (int index = attributes->GetNumberOfArrays() - 1; index >= 0; --index)
    {
      const char* name = attributes->GetArrayName(index);
      if (!map || !name || !map->find(name))
      {
        attributes->RemoveArray(index);
      }
    }
    if (map)
    {
      map->topology = within(map->topology, all);
    }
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

void requireSparseArrays(const Sides& sides, const std::string& property)
{
  if (!sides[0].lattice.pieces.empty() && !sides[0].labels && !sides[1].labels)
  {
    throw InputError(property + " has no sparse array. Apply To Sparse Blocks to it first.");
  }
}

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
  Merger(Settings settings, vtkDataObject* volume, std::vector<vtkDataSet*> grids,
    vtkDataObject* other, std::vector<vtkDataSet*> otherGrids)
    : settings_(std::move(settings))
    , grids_(std::move(grids))
    , otherGrids_(std::move(otherGrids))
    , own_(sidesOf(volume, grids_, settings_.backend))
    , other_(sidesOf(other, otherGrids_, settings_.backend))
  {
    requireSparseArrays(own_, "Input");
    requireSparseArrays(other_, "Other");
    if (!grids_.empty() && !otherGrids_.empty() && !(own_[0].labels && other_[0].labels) &&
      !(own_[1].labels && other_[1].labels))
    {
      throw InputError("Input and Other cannot be merged: one has sparse point arrays, and the "
                       "other sparse cell arrays. Convert one with Point Data to Cell Data first.");
    }
  }

  void run(bool mayGrow, const Progress& progress)
  {
    const bool isPaired = haveSamePoints(grids_, otherGrids_);
    if (!isPaired && mayGrow && settings_.overlay == sparse::Overlay::Union && grids_.size() == 1)
    {
      grow();
    }
    const auto count = static_cast<Index>(grids_.size());
    for (const bool ofCells : { false, true })
    {
      const Side& own = own_[ofCells];
      const bool isAlone = !other_[ofCells].labels && !otherGrids_.empty();
      const Maps others = isPaired ? other_[ofCells].maps : cutToFit(ofCells);
      for (Index index = 0; index < count; ++index)
      {
        const LatticePiece& piece = own.lattice.pieces[index];
        const auto map = merged(own.maps[index], others[index], piece.all,
          isAlone ? sparse::Overlay::Union : settings_.overlay,
          partOf(progress, ofCells * count + index, 1, 2 * count));
        if (map)
        {
          addChannels(
            *map, attributesOf(piece.grid, ofCells), other_[ofCells].labels, settings_.backend);
        }
      }
    }
  }

private:
  void grow()
  {
    const Box before = boxOf(extentOf(grids_.front()));
    Box hull = before;
    for (vtkDataSet* grid : otherGrids_)
    {
      hull = hull.around(boxOf(extentOf(grid)).movedBy(offsetBetween(grids_.front(), grid)));
    }
    if (hull.size != before.size)
    {
      requireSameAxes(own_[1].labels ? before.size : hull.size, hull.size);
      growImage(vtkImageData::SafeDownCast(grids_.front()), hull, own_);
    }
  }

  /// The other grid's voxels on each piece of the input, where the two are split differently.
  Maps cutToFit(bool ofCells) const
  {
    const Lattice& lattice = own_[ofCells].lattice;
    const Side& other = other_[ofCells];
    Maps cut(grids_.size());
    if (!other.labels || grids_.empty())
    {
      return cut;
    }
    const LatticePiece& reference = lattice.pieces.front();
    const Index3 toLattice =
      sparse::minus(reference.all.origin, boxOf(extentOf(reference.grid)).origin);
    std::vector<sparse::BlockMap> parts;
    for (std::size_t index = 0; index < otherGrids_.size(); ++index)
    {
      const LatticePiece& piece = other.lattice.pieces[index];
      const Box extent = boxOf(extentOf(piece.grid));
      const Index3 offset = sparse::plus(offsetBetween(reference.grid, piece.grid), toLattice);
      requireSameAxes(ofCells ? sizeOf(reference.grid, false) : extent.size, extent.size);
      if (const auto& map = other.maps[index])
      {
        parts.push_back(
          shift(relay(*map, ownedPartOf(map->topology, piece, other.lattice.foreignBits())),
            sparse::minus(extent.movedBy(offset).origin, piece.all.origin)));
      }
    }
    if (!lattice.whole)
    {
      throw InputError("The blocks of Input tile no lattice, so Other must have the same blocks.");
    }
    const sparse::BlockMap whole = unite(std::move(parts));
    const Index outside = whole.topology.voxels - within(whole.topology, *lattice.whole).voxels;
    if (settings_.overlay == sparse::Overlay::Union && outside > 0)
    {
      throw InputError(std::to_string(outside) +
        " active voxels of Other lie outside the extent of "
        "Input. Give the boxes of a single image as Input, and it will grow.");
    }
    for (std::size_t index = 0; index < cut.size(); ++index)
    {
      cut[index] = relay(whole, within(whole.topology, lattice.pieces[index].all));
    }
    return cut;
  }

  void findMissingNumbers(sparse::BlockMap& map) const
  {
    for (sparse::Channel& channel : map.channels)
    {
      channel.format.fills = missingNumbersOf({ std::make_shared<PlainSource>(channel.views()) },
        settings_.fills, settings_.findsSentinels);
    }
  }

  std::optional<sparse::BlockMap> merged(const std::optional<sparse::BlockMap>& own,
    const std::optional<sparse::BlockMap>& other, const Box& all, sparse::Overlay overlay,
    const Progress& progress) const
  {
    if (!own && (!other || overlay != sparse::Overlay::Union))
    {
      return std::nullopt;
    }
    const int side =
      own ? own->topology.layout.side() : other.value_or(sparse::BlockMap()).topology.layout.side();
    const sparse::BlockMap none{ sparse::Topology({ all, side }) };
    sparse::BlockMap first = own.value_or(none);
    sparse::BlockMap second = other.value_or(none);
    second = shift(second, sparse::minus(all.origin, second.topology.layout.domain.origin));
    findMissingNumbers(first);
    findMissingNumbers(second);
    sparse::BlockMap result;
    sparse::runInSpace(settings_.backend,
      { first.bytes() + second.bytes(), sparse::kMergedBytesPerCoreSecond }, progress,
      [&](Space space)
      {
        result =
          merge(first.in(space), second.in(space), overlay, settings_.operation).in(Space::Host);
      });
    return result;
  }

  Settings settings_;
  std::vector<vtkDataSet*> grids_;
  std::vector<vtkDataSet*> otherGrids_;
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
  vkern::requireOneRank();
  if (this->Topology < 0 || this->Topology > static_cast<int>(sparse::Overlay::Difference))
  {
    throw InputError("Topology must be 'Union', 'Intersection' or 'Difference'.");
  }
  const Settings settings{ static_cast<sparse::Overlay>(this->Topology),
    operationOf(this->Operation), this->GetUsableBackend(), this->FillValues, this->AutoFill };
  const bool givesBoxes = this->HasBoxes();
  vtkDataObject* volume = vtkDataObject::GetData(outputs);
  std::vector<vtkDataSet*> grids = copyVolume(vtkDataObject::GetData(inputs[0]), volume);
  const auto other = vtk::TakeSmartPointer(vtkDataObject::GetData(inputs[1])->NewInstance());
  const std::vector<vtkDataSet*> otherGrids = copyVolume(vtkDataObject::GetData(inputs[1]), other);

  // The boxes of no points have a lattice, but no extent yet.
  auto* image = vtkImageData::SafeDownCast(volume);
  if (givesBoxes && image && grids.empty() && otherGrids.size() == 1 &&
    settings.overlay == sparse::Overlay::Union)
  {
    offsetBetween(image, otherGrids.front());
    image->ShallowCopy(otherGrids.front());
    return;
  }
  Merger(settings, volume, grids, other, otherGrids).run(givesBoxes, this->GetProgressReporter());
  if (!givesBoxes)
  {
    exposeSparseArrays(grids);
  }
}
