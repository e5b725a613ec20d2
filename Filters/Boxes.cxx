#include "Boxes.h"

#include "BoxParts.h"
#include "SparseVolume.h"
#include "VoxelMesh.h"
#include "runtime/Overlaps.h"
#include "sparse/MapOperations.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkImageData.h>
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

/// Makes the boxes of a part, with a range for each of `names`, in one pass of all cores.
class BoxDrawer
{
public:
  BoxDrawer(const BoxPart& part, const std::set<std::string>& names)
    : part_(part)
    , map_(part.map)
    , names_(names)
    , runs_(map_.topology.runsOf(kWorkPerTile))
    , steps_(part.points.cornerSteps())
    , corners_(static_cast<int>(steps_.size()))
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
  Index boxes() const { return map_.topology.blocks(); }
  Index tiles() const { return static_cast<Index>(runs_.size()); }

  void drawRun(Index tile, Stage& stage)
  {
    const sparse::Span& run = runs_[tile];
    cells_.lay(run, true);
    for (Index block = run.first; block < run.end; ++block)
    {
      drawBox(block);
    }
    positions_.measure(tile, { run.first * corners_, run.end * corners_ }, stage);
    occupancy_.measure(tile, run, stage);
    auto ranges = ranges_.begin();
    for (const std::string& name : names_)
    {
      Interval* first = &ranges->at<Interval>(run.first);
      std::fill_n(first, run.count(), Interval());
      if (const sparse::Channel* channel = map_.find(name))
      {
        sparse::SparseArray(map_.topology, *channel).findRanges(run, stage, first);
      }
      std::replace_if(
        first, first + run.count(),
        [](const Interval& range) { return range.lowest > range.highest; }, Interval{ NAN, NAN });
      ranges++->measure(tile, run, stage);
    }
  }

  void drawBox(Index block)
  {
    const Box box = part_.boxOf(block);
    for (int corner = 0; corner < corners_; ++corner)
    {
      positions_.at<std::array<double, 3>>(block * corners_ + corner) =
        part_.pointAt(part_.cornerOf(box, steps_[corner]));
    }
    const auto count = static_cast<int>(map_.topology.placesOf({ block, block + 1 }).count());
    counts_->SetValue(block, count);
    occupancy_.at<double>(block) = count / static_cast<double>(product(box.size));
  }

  const BoxPart& part_;
  const sparse::BlockMap& map_;
  const std::set<std::string>& names_;
  std::vector<sparse::Span> runs_;
  std::vector<Index3> steps_;
  int corners_;
  MeshCells cells_;
  DoubleRows positions_;
  DoubleRows occupancy_;
  std::vector<DoubleRows> ranges_;
  vtkNew<vtkIntArray> counts_;
};

} // namespace

void fillBoxes(
  vtkDataObject* volume, vtkUnstructuredGrid* boxes, Backend backend, const Ranks& ranks)
{
  vtkNew<vtkVolumeCarrier> carrier;
  carrier->Volume = vtk::TakeSmartPointer(volume->NewInstance());
  const Grids grids = copyVolume(volume, carrier->Volume, ranks);
  if (grids.areOneGrid())
  {
    vtkNew<vtkImageData> whole;
    setExtent(
      whole, boundsOf(boxesOf(grids, [](vtkDataSet* grid) { return boxOf(extentOf(grid)); })));
    carrier->Volume->GetInformation()->Set(
      vtkDataObject::ALL_PIECES_EXTENT(), whole->GetExtent(), 6);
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
  meshes.reserve(parts.size());
  for (const BoxPart& part : parts)
  {
    meshes.push_back(BoxDrawer(part, names).draw());
  }
  if (meshes.empty())
  {
    meshes.push_back(MeshCells(0, 1).toMesh(DoubleRows(0, 3, 0).toPoints()));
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
