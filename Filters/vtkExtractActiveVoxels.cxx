#include "vtkExtractActiveVoxels.h"

#include "ArraySource.h"
#include "GridPoints.h"
#include "MeshJoining.h"
#include "PlainArray.h"
#include "SparseVolume.h"
#include "VoxelMesh.h"
#include "runtime/Error.h"
#include "sparse/Corners.h"
#include "sparse/MapOperations.h"
#include "sparse/Sparsify.h"

#include <vtkCellData.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkUnstructuredGrid.h>

using namespace vkern;

namespace
{

enum class Voxels : std::uint8_t
{
  Auto,
  Points,
  Cells,
  CellCenters
};

constexpr Index kVoxelsPerTile = 1 << 15;

/// Calls `visit` on all cores with the number and the blocks of each of `runs`.
template <class Visit>
void forEachRun(const std::vector<sparse::Span>& runs, Visit visit)
{
  forEachTile(Backend::Cpu, static_cast<Index>(runs.size()), {},
    [&](Index tile, Stage& stage) { visit(tile, runs[tile], stage); });
}

/// For each active voxel, the mean of the points that `steps` lead to from it.
vtkSmartPointer<vtkPoints> pointsOf(
  const sparse::Topology& topology, const GridPoints& points, const std::vector<Index3>& steps)
{
  using Position = std::array<double, 3>;
  const std::vector<sparse::Span> runs = topology.runsOf(kVoxelsPerTile);
  DoubleRows positions(topology.voxels, 3, static_cast<Index>(runs.size()));
  const sparse::TopologyView active = topology.view();
  const double share = 1 / static_cast<double>(steps.size());
  const auto locate = [&](const Index3& voxel, Index place)
  {
    const Index3 index = sparse::minus(voxel, active.layout.domain.origin);
    Position sum{};
    for (const Index3& step : steps)
    {
      const Position point = points.at(sparse::plus(index, step));
      sum = { sum[0] + share * point[0], sum[1] + share * point[1], sum[2] + share * point[2] };
    }
    positions.at<Position>(place) = sum;
  };
  forEachRun(runs,
    [&](Index tile, const sparse::Span& run, Stage& stage)
    {
      for (Index block = run.first; block < run.end; ++block)
      {
        active.forEachVoxel(block, locate);
      }
      positions.measure(tile, topology.placesOf(run), stage);
    });
  return positions.toPoints();
}

/// For bits, strings and variants.
vtkSmartPointer<vtkAbstractArray> copyTuples(
  vtkAbstractArray* array, const sparse::Topology& topology)
{
  const auto copy = vtk::TakeSmartPointer(array->NewInstance());
  copy->SetNumberOfComponents(array->GetNumberOfComponents());
  copy->SetNumberOfTuples(topology.voxels);
  const Box& domain = topology.layout.domain;
  for (Index block = 0; block < topology.blocks(); ++block)
  {
    topology.view().forEachVoxel(block, [&](const Index3& voxel, Index place)
      { copy->SetTuple(place, flatten(sparse::minus(voxel, domain.origin), domain.size), array); });
  }
  copyLabels(array, copy);
  return copy;
}

/// The array's tuples at the map's active voxels, from the map itself if that has them.
vtkSmartPointer<vtkAbstractArray> activeTuplesOf(
  vtkAbstractArray* array, const sparse::BlockMap& map, Backend backend)
{
  auto* numeric = vtkDataArray::SafeDownCast(array);
  if (!holdsNumbers(array))
  {
    return copyTuples(array, map.topology);
  }
  const sparse::Channel* known = array->GetName() ? map.find(array->GetName()) : nullptr;
  const auto dense = known ? nullptr : sourceOf(numeric, map.topology.layout.domain.size);
  const sparse::Channel channel = known
    ? *known
    : gather(map.topology, *dense, { "", dense->shape().type, dense->shape().components }, backend);
  const PlainSource row(channel.views());
  Buffer memory = allocate(row.shape().bytes());
  row.expand({ {}, row.shape().size }, interleaved(memory.get(), row.shape()), Backend::Cpu);
  const auto plain = newPlainArray(array->GetDataType(), row.shape(), std::move(memory));
  copyLabels(array, plain);
  noteSparseForm(plain, nullptr);
  setMeasured(plain, compare(row, row));
  return plain;
}

void copyArrays(vtkDataSetAttributes* from, bool ofCells, const sparse::BlockMap& map,
  vtkDataSetAttributes* to, Backend backend)
{
  for (int index = 0; index < from->GetNumberOfArrays(); ++index)
  {
    vtkAbstractArray* array = from->GetAbstractArray(index);
    if (array == from->GetGhostArray())
    {
      continue;
    }
    requireLength(array, map.topology.layout.domain.size, ofCells);
    addInRolesOf(array, from, activeTuplesOf(array, map, backend), to);
  }
}

vtkSmartPointer<vtkUnstructuredGrid> meshOf(
  vtkDataSet* grid, const sparse::BlockMap& map, Voxels voxels, Backend backend)
{
  const GridPoints points(grid);
  const std::vector<Index3> steps =
    voxels == Voxels::Points ? std::vector<Index3>(1) : points.cornerSteps();
  const std::vector<sparse::Span> runs = map.topology.runsOf(kVoxelsPerTile);
  if (voxels != Voxels::Cells)
  {
    const bool ofCells = voxels == Voxels::CellCenters;
    MeshCells vertices(map.topology.voxels, 1);
    forEachRun(runs, [&](Index, const sparse::Span& run, Stage&)
      { vertices.lay(map.topology.placesOf(run), true); });
    auto mesh = vertices.toMesh(pointsOf(map.topology, points, steps));
    copyArrays(attributesOf(grid, ofCells), ofCells, map, mesh->GetPointData(), backend);
    return mesh;
  }
  const sparse::Topology corners = cornersOf(map.topology, sizeOf(grid, false), backend);
  MeshCells cells(map.topology.voxels, static_cast<int>(steps.size()));
  forEachRun(runs,
    [&](Index, const sparse::Span& run, Stage&)
    {
      const sparse::Span places = map.topology.placesOf(run);
      cells.lay(places, false);
      connect(map.topology, run, corners, steps, cells.cornersOf(places.first));
    });
  auto mesh = cells.toMesh(pointsOf(corners, points, std::vector<Index3>(1)));
  copyArrays(grid->GetCellData(), true, map, mesh->GetCellData(), backend);
  copyArrays(grid->GetPointData(), false, { corners }, mesh->GetPointData(), backend);
  return mesh;
}

std::vector<vtkSmartPointer<vtkUnstructuredGrid>> meshesOf(
  const Lattice& lattice, Voxels voxels, Backend backend, const Progress& progress)
{
  std::vector<vtkSmartPointer<vtkUnstructuredGrid>> meshes;
  const auto count = static_cast<Index>(lattice.pieces.size());
  for (Index index = 0; index < count; ++index)
  {
    if (!progress(static_cast<double>(index) / static_cast<double>(count)))
    {
      throw Aborted();
    }
    const LatticePiece& piece = lattice.pieces[index];
    if (const auto map = mapOf(piece, lattice.isOfCells, backend))
    {
      const sparse::Topology shown =
        ownedPartOf(map->topology, piece, lattice.foreignBits() | lattice.hiddenBits());
      meshes.push_back(meshOf(piece.grid, relay(*map, shown), voxels, backend));
    }
  }
  return meshes;
}

} // namespace

vtkStandardNewMacro(vtkExtractActiveVoxels);

int vtkExtractActiveVoxels::FillOutputPortInformation(int /*port*/, vtkInformation* information)
{
  information->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkUnstructuredGrid");
  return 1;
}

void vtkExtractActiveVoxels::Run(vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  using Kind = ::Voxels;
  if (this->Voxels < 0 || this->Voxels > static_cast<int>(Kind::CellCenters))
  {
    throw InputError("Voxels must be 'Auto', 'Points', 'Cells' or 'Cell Centers'.");
  }
  const auto asked = static_cast<Kind>(this->Voxels);
  const vkern::Backend backend = this->GetUsableBackend();
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const Grids grids = requireGrids(input, this->GetRanks());
  if (grids.empty())
  {
    return;
  }
  const auto extract = [&](Kind kind)
  {
    return meshesOf(
      latticeOf(input, grids, kind != Kind::Points), kind, backend, this->GetProgressReporter());
  };
  auto meshes = extract(asked == Kind::Auto ? Kind::Cells : asked);
  const auto hasAny = [&] { return grids.ranks().any(!meshes.empty()); };
  meshes = !hasAny() && asked == Kind::Auto ? extract(Kind::Points) : meshes;
  if (!hasAny())
  {
    throw InputError(asked == Kind::Auto
        ? "The input has no sparse array. Apply To Sparse Blocks first."
        : std::string("The input has no sparse ") + (asked == Kind::Points ? "point" : "cell") +
          " array. Set Voxels to 'Auto', or apply To Sparse Blocks to one.");
  }
  vtkUnstructuredGrid* output = vtkUnstructuredGrid::GetData(outputs);
  if (!meshes.empty())
  {
    appendMeshes(meshes, output);
  }
  output->GetFieldData()->ShallowCopy(input->GetFieldData());
}
