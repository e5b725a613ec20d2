#include "Boxes.h"

#include "SparseVolume.h"
#include "VoxelMesh.h"
#include "sparse/MapOperations.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkIntArray.h>
#include <vtkObjectFactory.h>
#include <vtkUnstructuredGrid.h>

#include <set>

namespace vkern
{
namespace
{

constexpr const char* kActiveVoxels = "ActiveVoxels";
constexpr Index kBoxesPerTile = 1 << 12;

/// The boxes' counts of active voxels. A filter that cuts the boxes makes a plain array of them,
/// and one that moves them makes new points, so either is noticed.
class vtkVolumeCarrier : public vtkIntArray
{
public:
  static vtkVolumeCarrier* New() { VTK_STANDARD_NEW_BODY(vtkVolumeCarrier); }

  vtkSmartPointer<vtkDataObject> Volume;
  vtkSmartPointer<vtkDataArray> Positions;
  vtkSmartPointer<vtkDataArray> Connectivity;
};

/// The sparse arrays of the points or the cells of one grid.
struct Part
{
  vtkDataSet* grid;
  sparse::BlockMap map;
};

std::vector<Part> partsOf(
  vtkDataObject* volume, const std::vector<vtkDataSet*>& grids, Backend backend)
{
  std::vector<Part> parts;
  for (int ofCells = 0; ofCells < 2 && !grids.empty(); ++ofCells)
  {
    const Lattice lattice = latticeOf(volume, grids, ofCells);
    for (const LatticePiece& piece : lattice.pieces)
    {
      if (const auto map = mapOf(piece, ofCells, backend))
      {
        parts.push_back(
          { piece.grid, relay(*map, ownedPartOf(map->topology, piece, lattice.foreignBits())) });
      }
    }
  }
  return parts;
}

vtkSmartPointer<vtkDataArray> rangesOf(const sparse::BlockMap& map, const std::string& name)
{
  const Index count = map.topology.blocks();
  const sparse::Channel* channel = map.find(name);
  const std::vector<Interval> ranges = channel
    ? sparse::SparseArray(map.topology, *channel).blockRanges()
    : std::vector<Interval>(count);
  Buffer ends = allocate(count * Index{ sizeof(Interval) });
  std::transform(ranges.begin(), ranges.end(), static_cast<Interval*>(ends.get()),
    [](const Interval& range)
    { return range.lowest <= range.highest ? range : Interval{ NAN, NAN }; });
  const bool isTaken = name == kOccupancy || name == kActiveVoxels;
  return adoptDoubles(std::move(ends), count, isTaken ? name + " range" : name, { "Min", "Max" });
}

/// A box of points reaches to the first points of the next block, so that the boxes leave no gaps.
vtkSmartPointer<vtkUnstructuredGrid> meshOf(const Part& part, const std::set<std::string>& names)
{
  const sparse::TopologyView blocks = part.map.topology.view();
  const Box& domain = blocks.layout.domain;
  const Index side = blocks.layout.side();
  const GridPoints points(part.grid);
  const Index3 pointCounts = sizeOf(part.grid, false);
  const std::vector<Index3> steps = points.cornerSteps();
  const auto corners = static_cast<int>(steps.size());
  Buffer positions = allocate(blocks.blocks * corners * 3 * Index{ sizeof(double) });
  Buffer shares = allocate(blocks.blocks * Index{ sizeof(double) });
  vtkNew<vtkIntArray> counts;
  counts->SetName(kActiveVoxels);
  counts->SetNumberOfTuples(blocks.blocks);
  forEachTile(Backend::Cpu, ceilDiv(blocks.blocks, kBoxesPerTile), {},
    [&](Index tile, Stage& /*stage*/)
    {
      const Index end = std::min(blocks.blocks, (tile + 1) * kBoxesPerTile);
      for (Index block = tile * kBoxesPerTile; block < end; ++block)
      {
        const Box box = Box{ blocks.cornerOf(block), { side, side, side } }.within(domain).seenFrom(
          domain.origin);
        for (int corner = 0; corner < corners; ++corner)
        {
          const auto on = [&](int axis)
          {
            return std::min(
              box.origin[axis] + steps[corner][axis] * box.size[axis], pointCounts[axis] - 1);
          };
          static_cast<std::array<double, 3>*>(positions.get())[block * corners + corner] =
            points.at({ on(0), on(1), on(2) });
        }
        const auto count = static_cast<int>(blocks.starts[block + 1] - blocks.starts[block]);
        counts->SetValue(block, count);
        static_cast<double*>(shares.get())[block] = count / static_cast<double>(product(box.size));
      }
    });

  auto mesh = newMesh(std::move(positions), blocks.blocks * corners, {}, blocks.blocks, corners);
  mesh->GetCellData()->SetScalars(adoptDoubles(std::move(shares), blocks.blocks, kOccupancy));
  mesh->GetCellData()->AddArray(counts);
  for (const std::string& name : names)
  {
    mesh->GetCellData()->AddArray(rangesOf(part.map, name));
  }
  return mesh;
}

} // namespace

void fillBoxes(vtkDataObject* volume, vtkUnstructuredGrid* boxes, Backend backend)
{
  vtkNew<vtkVolumeCarrier> carrier;
  carrier->Volume = vtk::TakeSmartPointer(volume->NewInstance());
  const std::vector<vtkDataSet*> grids = copyVolume(volume, carrier->Volume);
  unshareSparseArrays(grids, backend);

  const std::vector<Part> parts = partsOf(carrier->Volume, grids, backend);
  std::set<std::string> names;
  for (const Part& part : parts)
  {
    for (const sparse::Channel& channel : part.map.channels)
    {
      names.insert(channel.format.name);
    }
  }
  std::vector<vtkSmartPointer<vtkUnstructuredGrid>> meshes;
  meshes.reserve(parts.size());
  for (const Part& part : parts)
  {
    meshes.push_back(meshOf(part, names));
  }
  if (meshes.empty())
  {
    meshes.push_back(newMesh(allocate(0), 0, {}, 0, 1));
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
  boxes->GetFieldData()->ShallowCopy(volume->GetFieldData());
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

} // namespace vkern
