#include "SparseData/BlockMesh.h"

#include "SparseData/BoxParts.h"
#include "SparseData/SparseVolume.h"
#include "SparseData/VoxelMesh.h"
#include "core/Error.h"
#include "sparse/MapOperations.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkCompositeDataSet.h>
#include <vtkInformation.h>
#include <vtkInformationObjectBaseKey.h>
#include <vtkIntArray.h>
#include <vtkObjectFactory.h>
#include <vtkUnstructuredGrid.h>
#include <vtkWeakPointer.h>

#include <set>

namespace vkern
{
namespace
{

constexpr const char* kOccupancy = "Occupancy";

/// The volume behind boxes, and the arrays that were drawn for it. A filter that moves the boxes or
/// replaces one of their arrays leaves other arrays than these.
class vtkBoxedVolume : public vtkObject
{
public:
  static vtkBoxedVolume* New() { VTK_STANDARD_NEW_BODY(vtkBoxedVolume); }

  vtkSmartPointer<vtkDataObject> Volume;
  std::map<std::string, vtkWeakPointer<vtkDataArray>> Drawn; // the cell arrays, by name
  vtkSmartPointer<vtkDataArray> Positions;
  vtkSmartPointer<vtkDataArray> Connectivity;
};

/// Stays on its own array. A copy of the array belongs to cut or rendered boxes, which must neither
/// pass for whole ones nor keep the volume alive.
struct UncopiedKey : vtkInformationObjectBaseKey
{
  using vtkInformationObjectBaseKey::vtkInformationObjectBaseKey;
  void ShallowCopy(vtkInformation* /*from*/, vtkInformation* /*to*/) override {}
};

/// The key lies on the array kActiveVoxels, because filters do not pass a dataset's own keys on.
vtkInformationObjectBaseKey* boxedVolumeKey()
{
  static auto* const key = new UncopiedKey("BOXED_VOLUME", "VolumeKernels");
  return key;
}

/// Returns null unless `data` is boxes with their own points and cells.
vtkBoxedVolume* boxedVolumeOf(vtkDataObject* data)
{
  auto* mesh = vtkUnstructuredGrid::SafeDownCast(data);
  vtkDataArray* counts = mesh ? mesh->GetCellData()->GetArray(kActiveVoxels) : nullptr;
  auto* boxed = dynamic_cast<vtkBoxedVolume*>(
    counts ? counts->GetInformation()->Get(boxedVolumeKey()) : nullptr);
  const bool isWhole = boxed && mesh->GetPoints() && mesh->GetCells() &&
    mesh->GetPoints()->GetData() == boxed->Positions &&
    mesh->GetCells()->GetConnectivityArray() == boxed->Connectivity && !mesh->GetCellGhostArray();
  return isWhole ? boxed : nullptr;
}

/// Some blocks of a part, and their boxes.
struct BoxTile
{
  const BoxPart* part;
  const BlockRun* blocks;
  CellRun boxes;
};

/// The parts whose boxes have fewer corners come first.
std::vector<BoxTile> tilesOf(const std::vector<BoxPart>& parts)
{
  std::multimap<std::size_t, const BoxPart*> byCorners;
  for (const BoxPart& part : parts)
  {
    byCorners.emplace(part.points.cornerSteps().size(), &part);
  }
  std::vector<BoxTile> tiles;
  CellRun boxes;
  for (const auto& [corners, part] : byCorners)
  {
    for (const BlockRun& blocks : part->runs)
    {
      if (const Index count = blocks.boxCount(); count > 0)
      {
        boxes = boxes.next(count, corners);
        tiles.push_back({ part, &blocks, boxes });
      }
    }
  }
  return tiles;
}

/// Makes boxes, with a range for each of `names`, in one pass of all cores.
class BoxDrawer
{
public:
  BoxDrawer(std::vector<BoxTile> tiles, const std::set<std::string>& names)
    : names_(names)
    , tiles_(std::move(tiles))
    , cells_(last())
    , positions_(last().corners.end, 3, tileCount())
    , occupancy_(last().cells.end, 1, tileCount())
  {
    counts_->SetName(kActiveVoxels);
    counts_->SetNumberOfTuples(last().cells.end);
    std::generate_n(std::back_inserter(ranges_), names.size(),
      [&] { return DoubleRows(last().cells.end, 2, tileCount()); });
  }

  void drawInto(vtkUnstructuredGrid* mesh)
  {
    forEachTile(
      Backend::Cpu, tileCount(), {}, [&](Index tile, Stage& stage) { drawTile(tile, stage); });
    mesh->SetPoints(positions_.toPoints());
    cells_.moveInto(mesh);
    mesh->GetCellData()->SetScalars(occupancy_.toArray(kOccupancy));
    mesh->GetCellData()->AddArray(counts_);
    auto ranges = ranges_.begin();
    for (const std::string& name : names_)
    {
      const bool isTaken = name == kOccupancy || name == kActiveVoxels;
      mesh->GetCellData()->AddArray(
        ranges++->toArray(isTaken ? name + " range" : name, { "Min", "Max" }));
    }
  }

private:
  CellRun last() const { return tiles_.empty() ? CellRun() : tiles_.back().boxes; }
  Index tileCount() const { return static_cast<Index>(tiles_.size()); }

  void drawTile(Index tile, Stage& stage)
  {
    const auto& [part, run, boxes] = tiles_[tile];
    const BlockFigures figures = run->joined ? *run->joined : part->figuresOf(run->blocks, stage);
    cells_.layOnOwnPoints(boxes);
    drawBoxes(tiles_[tile], figures.counts);
    positions_.measure(tile, boxes.corners, stage);
    occupancy_.measure(tile, boxes.cells, stage);
    auto rows = ranges_.begin();
    for (const std::string& name : names_)
    {
      const sparse::Channel* channel = part->map.find(name);
      Interval* next = &rows->at<Interval>(boxes.cells.first);
      for (Index place = 0; place < run->blocks.count(); ++place)
      {
        const Interval range =
          channel ? figures.ranges[channel - part->map.channels.data()][place] : Interval();
        if (figures.counts[place] > 0)
        {
          *next++ = range.lowest > range.highest ? Interval{ NAN, NAN } : range;
        }
      }
      rows++->measure(tile, boxes.cells, stage);
    }
  }

  void drawBoxes(const BoxTile& tile, const std::vector<int>& counts)
  {
    const BoxPart& part = *tile.part;
    const std::vector<Index3> steps = part.points.cornerSteps();
    auto* point = &positions_.at<std::array<double, 3>>(tile.boxes.corners.first);
    Index number = tile.boxes.cells.first;
    for (Index place = 0; place < tile.blocks->blocks.count(); ++place)
    {
      if (counts[place] == 0)
      {
        continue;
      }
      const Box box = part.boxOf(tile.blocks->blocks.first + place);
      for (const Index3& step : steps)
      {
        *point++ = part.pointAt(part.cornerOf(box, step));
      }
      counts_->SetValue(number, counts[place]);
      occupancy_.at<double>(number++) = counts[place] / static_cast<double>(product(box.size));
    }
  }

  const std::set<std::string>& names_;
  std::vector<BoxTile> tiles_;
  MeshCells cells_;
  DoubleRows positions_;
  DoubleRows occupancy_;
  std::vector<DoubleRows> ranges_;
  vtkNew<vtkIntArray> counts_;
};

/// When a later filter asks for a drawn array on the points, or for one of its components, ParaView
/// adds that array to the output that all consumers of the boxes share.
bool isAddedByParaView(const vtkBoxedVolume& boxed, vtkAbstractArray* array, bool isOnCells)
{
  const std::string name = array->GetName();
  if (boxed.Drawn.count(name) > 0)
  {
    const int components = name == kOccupancy || name == kActiveVoxels ? 1 : 2;
    return !isOnCells && array->GetNumberOfComponents() == components;
  }
  const std::string stem = name.substr(0, name.rfind('_'));
  return boxed.Drawn.count(stem) > 0 &&
    (name == stem + "_Min" || name == stem + "_Max" || name == stem + "_Magnitude");
}

/// Returns the names of the arrays that other filters have added to whole boxes, or replaced.
std::vector<std::string> foreignArraysOf(vtkDataObject* boxes)
{
  const vtkBoxedVolume& boxed = *boxedVolumeOf(boxes);
  std::vector<std::string> names;
  for (const bool onCells : { false, true })
  {
    for (vtkAbstractArray* array : arraysIn(attributesOf(vtkDataSet::SafeDownCast(boxes), onCells)))
    {
      const char* name = array->GetName();
      if (name && !(boxed.Drawn.count(name) > 0 && boxed.Drawn.at(name).Get() == array) &&
        !isAddedByParaView(boxed, array, onCells))
      {
        names.emplace_back(name);
      }
    }
  }
  return names;
}

} // namespace

void fillBoxes(
  vtkDataObject* volume, vtkUnstructuredGrid* boxes, Backend backend, const Ranks& ranks)
{
  vtkNew<vtkBoxedVolume> boxed;
  boxed->Volume = vtk::TakeSmartPointer(volume->NewInstance());
  const DistributedBlocks grids = copyVolume(volume, boxed->Volume, ranks);
  if (grids.areOneGrid())
  {
    boxed->Volume->GetInformation()->Set(
      vtkDataObject::ALL_PIECES_EXTENT(), asExtent(boundingExtentOf(grids)).data(), 6);
  }
  unshareSparseArrays(grids, backend);

  const std::vector<BoxPart> parts = boxPartsOf(boxed->Volume, grids, backend);
  const auto namesIn = [](const BoxPart& part)
  { return mapped(part.map.channels, [](const sparse::Channel& own) { return own.format.name; }); };
  const std::vector<std::string> ofAll = ranks.allGatherV(flatMapped(parts, namesIn));
  const std::set<std::string> names(ofAll.begin(), ofAll.end());
  BoxDrawer(tilesOf(parts), names).drawInto(boxes);

  boxed->Positions = boxes->GetPoints()->GetData();
  boxed->Connectivity = boxes->GetCells()->GetConnectivityArray();
  for (vtkDataArray* array : dataArraysIn(boxes->GetCellData()))
  {
    boxed->Drawn.emplace(array->GetName(), array);
  }
  boxed->Drawn.at(kActiveVoxels)->GetInformation()->Set(boxedVolumeKey(), boxed);
  boxes->GetFieldData()->ShallowCopy(volume->GetFieldData());
}

const int* wholeExtentOf(vtkDataObject* volume)
{
  const int* whole = volume->GetInformation()->Get(vtkDataObject::ALL_PIECES_EXTENT());
  return whole ? whole : extentOf(volume);
}

vtkDataObject* volumeIn(vtkDataObject* boxes)
{
  const vtkBoxedVolume* boxed = boxedVolumeOf(boxes);
  return boxed ? boxed->Volume.Get() : nullptr;
}

std::string arrayAddedTo(vtkDataObject* boxes)
{
  const std::vector<std::string> names = foreignArraysOf(boxes);
  return names.empty() ? "" : names.front();
}

vtkDataObject* requireCurrentVolumeIn(vtkDataObject* boxes)
{
  vtkDataObject* volume = volumeIn(boxes);
  for (const std::string& name : volume ? foreignArraysOf(boxes) : std::vector<std::string>())
  {
    for (vtkDataSet* grid : vtkCompositeDataSet::GetDataSets(volume))
    {
      if (attributesOf(grid, false)->HasArray(name.c_str()) ||
        attributesOf(grid, true)->HasArray(name.c_str()))
      {
        throw InputError("Another filter has replaced array '" + name +
          "' on the boxes, which have one value for each block and none for the voxels. Give the "
          "result another name, or apply that filter to the volume from Sparse Blocks To Dense.");
      }
    }
  }
  return volume;
}

} // namespace vkern
