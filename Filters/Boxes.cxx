#include "Boxes.h"

#include "BoxParts.h"
#include "MeshJoining.h"
#include "SparseVolume.h"
#include "VoxelMesh.h"
#include "sparse/MapOperations.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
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
constexpr const char* kActiveVoxels = "ActiveVoxels";
constexpr Index kWorkPerTile = 1 << 16;

/// The boxes' counts of active voxels. A filter that cuts the boxes makes a plain array of them,
/// and one that moves them makes new points, so either is noticed.
class vtkVolumeCarrier : public vtkIntArray
{
public:
  static vtkVolumeCarrier* New() { VTK_STANDARD_NEW_BODY(vtkVolumeCarrier); }

  vtkSmartPointer<vtkDataObject> Volume;
  std::set<std::string> OwnNames; // of the cell arrays that were drawn
  vtkSmartPointer<vtkDataArray> Positions;
  vtkSmartPointer<vtkDataArray> Connectivity;
};

/// Some blocks of a part, and the numbers of their boxes.
struct Run
{
  const BoxPart* part;
  sparse::Span blocks;
  sparse::Span boxes;
};

/// Makes boxes of one number of corners, with a range for each of `names`, in one pass of all
/// cores.
class BoxDrawer
{
public:
  BoxDrawer(std::vector<Run> runs, int corners, const std::set<std::string>& names)
    : names_(names)
    , runs_(std::move(runs))
    , corners_(corners)
    , cells_(boxes(), corners_)
    , positions_(boxes() * corners_, 3, tiles())
    , occupancy_(boxes(), 1, tiles())
  {
    counts_->SetName(kActiveVoxels);
    counts_->SetNumberOfTuples(boxes());
    std::generate_n(
      std::back_inserter(ranges_), names.size(), [&] { return DoubleRows(boxes(), 2, tiles()); });
  }

  vtkSmartPointer<vtkUnstructuredGrid> draw()
  {
    forEachTile(Backend::Cpu, tiles(), {}, [&](Index tile, Stage& stage) { drawRun(tile, stage); });
    auto mesh = cells_.toMesh(positions_.toPoints());
    mesh->GetCellData()->SetScalars(occupancy_.toArray(kOccupancy));
    mesh->GetCellData()->AddArray(counts_);
    auto ranges = ranges_.begin();
    for (const std::string& name : names_)
    {
      const bool isTaken = name == kOccupancy || name == kActiveVoxels;
      mesh->GetCellData()->AddArray(
        ranges++->toArray(isTaken ? name + " range" : name, { "Min", "Max" }));
    }
    return mesh;
  }

private:
  Index boxes() const { return runs_.empty() ? 0 : runs_.back().boxes.end; }
  Index tiles() const { return static_cast<Index>(runs_.size()); }

  void drawRun(Index tile, Stage& stage)
  {
    const auto& [part, blocks, boxes] = runs_[tile];
    const std::vector<Index3> steps = part->points.cornerSteps();
    cells_.lay(boxes, true);
    for (Index step = 0; step < blocks.count(); ++step)
    {
      drawBox(*part, steps, blocks.first + step, boxes.first + step);
    }
    positions_.measure(tile, { boxes.first * corners_, boxes.end * corners_ }, stage);
    occupancy_.measure(tile, boxes, stage);
    auto ranges = ranges_.begin();
    for (const std::string& name : names_)
    {
      Interval* first = &ranges->at<Interval>(boxes.first);
      std::fill_n(first, boxes.count(), Interval());
      if (const sparse::Channel* channel = part->map.find(name))
      {
        sparse::SparseArray(part->map.topology, *channel).findRanges(blocks, stage, first);
      }
      std::replace_if(
        first, first + boxes.count(),
        [](const Interval& range) { return range.lowest > range.highest; }, Interval{ NAN, NAN });
      ranges++->measure(tile, boxes, stage);
    }
  }

  void drawBox(const BoxPart& part, const std::vector<Index3>& steps, Index block, Index number)
  {
    const Box box = part.boxOf(block);
    for (int corner = 0; corner < corners_; ++corner)
    {
      positions_.at<std::array<double, 3>>(number * corners_ + corner) =
        part.pointAt(part.cornerOf(box, steps[corner]));
    }
    const auto count = static_cast<int>(part.map.topology.placesOf({ block, block + 1 }).count());
    counts_->SetValue(number, count);
    occupancy_.at<double>(number) = count / static_cast<double>(product(box.size));
  }

  const std::set<std::string>& names_;
  std::vector<Run> runs_;
  int corners_;
  MeshCells cells_;
  DoubleRows positions_;
  DoubleRows occupancy_;
  std::vector<DoubleRows> ranges_;
  vtkNew<vtkIntArray> counts_;
};

/// By the number of corners.
std::map<int, std::vector<Run>> runsOf(const std::vector<BoxPart>& parts)
{
  std::map<int, std::vector<Run>> all;
  for (const BoxPart& part : parts)
  {
    std::vector<Run>& runs = all[static_cast<int>(part.points.cornerSteps().size())];
    for (const sparse::Span& blocks : part.map.topology.runsOf(kWorkPerTile))
    {
      const Index first = runs.empty() ? 0 : runs.back().boxes.end;
      runs.push_back({ &part, blocks, { first, first + blocks.count() } });
    }
  }
  return all;
}

} // namespace

void fillBoxes(
  vtkDataObject* volume, vtkUnstructuredGrid* boxes, Backend backend, const Ranks& ranks)
{
  vtkNew<vtkVolumeCarrier> carrier;
  carrier->Volume = vtk::TakeSmartPointer(volume->NewInstance());
  const Grids grids = copyVolume(volume, carrier->Volume, ranks);
  if (grids.areOneGrid())
  {
    carrier->Volume->GetInformation()->Set(
      vtkDataObject::ALL_PIECES_EXTENT(), asExtent(hullOf(grids)).data(), 6);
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
  ownNames = ranks.joined(ownNames);
  const std::set<std::string> names(ownNames.begin(), ownNames.end());
  std::vector<vtkSmartPointer<vtkUnstructuredGrid>> meshes;
  for (auto& [corners, runs] : runsOf(parts))
  {
    meshes.push_back(BoxDrawer(std::move(runs), corners, names).draw());
  }
  if (meshes.empty()) // all ranks' meshes have the same arrays
  {
    meshes.push_back(BoxDrawer({}, 1, names).draw());
  }
  appendMeshes(meshes, boxes);

  if (vtkDataArray* counts = boxes->GetCellData()->GetArray(kActiveVoxels))
  {
    carrier->ShallowCopy(counts);
  }
  carrier->SetName(kActiveVoxels);
  carrier->Positions = boxes->GetPoints()->GetData();
  carrier->Connectivity = boxes->GetCells()->GetConnectivityArray();
  boxes->GetCellData()->AddArray(carrier);
  for (int index = 0; index < boxes->GetCellData()->GetNumberOfArrays(); ++index)
  {
    carrier->OwnNames.insert(boxes->GetCellData()->GetArrayName(index));
  }
  boxes->GetFieldData()->ShallowCopy(volume->GetFieldData());
}

const int* wholeExtentOf(vtkDataObject* volume)
{
  const int* whole = volume->GetInformation()->Get(vtkDataObject::ALL_PIECES_EXTENT());
  return whole ? whole : extentOf(volume);
}

bool looksLikeBoxes(vtkDataObject* data)
{
  auto* mesh = vtkPointSet::SafeDownCast(data);
  return mesh && !extentOf(mesh) && mesh->GetCellData()->HasArray(kActiveVoxels);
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
  const auto& carrier = dynamic_cast<vtkVolumeCarrier&>(
    *boxes->GetAttributes(vtkDataObject::CELL)->GetArray(kActiveVoxels));
  for (const int kind : { vtkDataObject::POINT, vtkDataObject::CELL })
  {
    vtkDataSetAttributes* arrays = boxes->GetAttributes(kind);
    for (int index = 0; index < arrays->GetNumberOfArrays(); ++index)
    {
      const char* name = arrays->GetArrayName(index);
      if (name && (kind == vtkDataObject::POINT || carrier.OwnNames.count(name) == 0))
      {
        return name;
      }
    }
  }
  return "";
}

} // namespace vkern
