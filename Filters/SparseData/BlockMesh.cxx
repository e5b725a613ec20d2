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
#include <vtkIntArray.h>
#include <vtkObjectFactory.h>
#include <vtkUnstructuredGrid.h>

#include <set>

namespace vkern
{
namespace
{

constexpr const char* kOccupancy = "Occupancy";

/// The boxes' counts of active voxels. A filter that cuts the boxes makes a plain array of them,
/// and one that moves them makes new points, so either is noticed.
class vtkVolumeCarrier : public vtkIntArray
{
public:
  static vtkVolumeCarrier* New() { VTK_STANDARD_NEW_BODY(vtkVolumeCarrier); }

  vtkSmartPointer<vtkDataObject> Volume;
  std::map<std::string, vtkSmartPointer<vtkDataArray>> Drawn; // the other cell arrays, by name
  vtkSmartPointer<vtkDataArray> Positions;
  vtkSmartPointer<vtkDataArray> Connectivity;
};

/// Some blocks of a part, and their boxes.
struct Run
{
  const BoxPart* part;
  const BlockRun* blocks;
  CellRun boxes;
};

/// Those with fewer corners come first.
std::vector<Run> runsOf(const std::vector<BoxPart>& parts)
{
  std::multimap<std::size_t, const BoxPart*> byCorners;
  for (const BoxPart& part : parts)
  {
    byCorners.emplace(part.points.cornerSteps().size(), &part);
  }
  std::vector<Run> runs;
  CellRun boxes;
  for (const auto& [corners, part] : byCorners)
  {
    for (const BlockRun& blocks : part->runs)
    {
      if (const Index count = blocks.boxCount(); count > 0)
      {
        boxes = boxes.next(count, corners);
        runs.push_back({ part, &blocks, boxes });
      }
    }
  }
  return runs;
}

/// Makes boxes, with a range for each of `names`, in one pass of all cores.
class BoxDrawer
{
public:
  BoxDrawer(std::vector<Run> runs, const std::set<std::string>& names, vtkIntArray* counts)
    : names_(names)
    , runs_(std::move(runs))
    , cells_(last())
    , positions_(last().corners.end, 3, tiles())
    , occupancy_(last().cells.end, 1, tiles())
    , counts_(counts)
  {
    counts_->SetName(kActiveVoxels);
    counts_->SetNumberOfTuples(last().cells.end);
    std::generate_n(std::back_inserter(ranges_), names.size(),
      [&] { return DoubleRows(last().cells.end, 2, tiles()); });
  }

  void drawInto(vtkUnstructuredGrid* mesh)
  {
    forEachTile(Backend::Cpu, tiles(), {}, [&](Index tile, Stage& stage) { drawRun(tile, stage); });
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
  CellRun last() const { return runs_.empty() ? CellRun() : runs_.back().boxes; }
  Index tiles() const { return static_cast<Index>(runs_.size()); }

  void drawRun(Index tile, Stage& stage)
  {
    const auto& [part, run, boxes] = runs_[tile];
    const BlockFigures figures = run->joined ? *run->joined : part->figuresOf(run->blocks, stage);
    cells_.layOnOwnPoints(boxes);
    drawBoxes(runs_[tile], figures.counts);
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

  void drawBoxes(const Run& run, const std::vector<int>& counts)
  {
    const BoxPart& part = *run.part;
    const std::vector<Index3> steps = part.points.cornerSteps();
    auto* point = &positions_.at<std::array<double, 3>>(run.boxes.corners.first);
    Index number = run.boxes.cells.first;
    for (Index place = 0; place < run.blocks->blocks.count(); ++place)
    {
      if (counts[place] == 0)
      {
        continue;
      }
      const Box box = part.boxOf(run.blocks->blocks.first + place);
      for (const Index3& step : steps)
      {
        *point++ = part.pointAt(part.cornerOf(box, step));
      }
      counts_->SetValue(number, counts[place]);
      occupancy_.at<double>(number++) = counts[place] / static_cast<double>(product(box.size));
    }
  }

  const std::set<std::string>& names_;
  std::vector<Run> runs_;
  MeshCells cells_;
  DoubleRows positions_;
  DoubleRows occupancy_;
  std::vector<DoubleRows> ranges_;
  vtkIntArray* counts_;
};

/// Returns the names of the arrays that other filters have added to whole boxes, or replaced.
std::vector<std::string> foreignArraysOf(vtkDataObject* boxes)
{
  const auto& carrier = dynamic_cast<vtkVolumeCarrier&>(
    *boxes->GetAttributes(vtkDataObject::CELL)->GetArray(kActiveVoxels));
  std::vector<std::string> names;
  for (const int kind : { vtkDataObject::POINT, vtkDataObject::CELL })
  {
    vtkDataSetAttributes* arrays = boxes->GetAttributes(kind);
    for (int index = 0; index < arrays->GetNumberOfArrays(); ++index)
    {
      const vtkAbstractArray* array = arrays->GetAbstractArray(index);
      const char* name = arrays->GetArrayName(index);
      const auto drawn = name ? carrier.Drawn.find(name) : carrier.Drawn.end();

      // ParaView averages a drawn array to the points when a filter asks for it there.
      const bool isOwn = array == &carrier ||
        (drawn != carrier.Drawn.end() &&
          (kind == vtkDataObject::CELL ? drawn->second.Get() == array
                                       : array->GetNumberOfComponents() == 2));
      if (name && !isOwn)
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
  vtkNew<vtkVolumeCarrier> carrier;
  carrier->Volume = vtk::TakeSmartPointer(volume->NewInstance());
  const DistributedBlocks grids = copyVolume(volume, carrier->Volume, ranks);
  if (grids.areOneGrid())
  {
    carrier->Volume->GetInformation()->Set(
      vtkDataObject::ALL_PIECES_EXTENT(), asExtent(boundingExtentOf(grids)).data(), 6);
  }
  unshareSparseArrays(grids, backend);

  const std::vector<BoxPart> parts = boxPartsOf(carrier->Volume, grids, backend);
  std::vector<std::string> ownNames;
  for (const BoxPart& part : parts)
  {
    for (const sparse::Channel& channel : part.map.channels)
    {
      ownNames.push_back(channel.format.name);
    }
  }
  ownNames = ranks.allGatherV(ownNames);
  const std::set<std::string> names(ownNames.begin(), ownNames.end());
  BoxDrawer(runsOf(parts), names, carrier).drawInto(boxes);

  carrier->Positions = boxes->GetPoints()->GetData();
  carrier->Connectivity = boxes->GetCells()->GetConnectivityArray();
  for (int index = 0; index < boxes->GetCellData()->GetNumberOfArrays(); ++index)
  {
    if (vtkDataArray* array = boxes->GetCellData()->GetArray(index); array != carrier)
    {
      carrier->Drawn.emplace(array->GetName(), array);
    }
  }
  boxes->GetFieldData()->ShallowCopy(volume->GetFieldData());
}

const int* wholeExtentOf(vtkDataObject* volume)
{
  const int* whole = volume->GetInformation()->Get(vtkDataObject::ALL_PIECES_EXTENT());
  return whole ? whole : extentOf(volume);
}

vtkDataObject* volumeIn(vtkDataObject* boxes)
{
  auto* mesh = vtkUnstructuredGrid::SafeDownCast(boxes);
  const auto* carrier =
    mesh ? dynamic_cast<vtkVolumeCarrier*>(mesh->GetCellData()->GetArray(kActiveVoxels)) : nullptr;
  const bool isWhole = carrier && mesh->GetPoints() && mesh->GetCells() &&
    mesh->GetPoints()->GetData() == carrier->Positions &&
    mesh->GetCells()->GetConnectivityArray() == carrier->Connectivity && !mesh->GetCellGhostArray();
  return isWhole ? carrier->Volume.Get() : nullptr;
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
