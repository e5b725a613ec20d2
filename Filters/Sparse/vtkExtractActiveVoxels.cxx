#include "Sparse/vtkExtractActiveVoxels.h"

#include "Arrays/MissingValues.h"
#include "Grid/GridPoints.h"
#include "Sparse/ActiveTuples.h"
#include "SparseData/SparseVolume.h"
#include "SparseData/VoxelMesh.h"
#include "core/Error.h"
#include "source/Pieces.h"
#include "sparse/Corners.h"
#include "sparse/MapOperations.h"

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

using Parts = std::vector<ActiveVoxels>;

/// Some blocks of a part.
struct Run
{
  std::size_t part;
  sparse::Span blocks;
  sparse::Span voxels; // among those of all parts
};

std::vector<Run> runsOf(const Parts& parts)
{
  std::vector<Run> runs;
  for (std::size_t part = 0; part < parts.size(); ++part)
  {
    const sparse::Topology& topology = parts[part].map.topology;
    for (const sparse::Span& blocks : topology.runsOf(kVoxelsPerTile))
    {
      const Index first = runs.empty() ? 0 : runs.back().voxels.end;
      runs.push_back({ part, blocks, { first, first + topology.placesOf(blocks).count() } });
    }
  }
  return runs;
}

/// The voxels that each piece with a sparse array speaks for. Those that have none are left out,
/// unless all have none.
Parts partsOf(const BlockOwnership& ownership, Backend backend)
{
  Maps maps = mapsOf(ownership, backend);
  keepOwnedParts(maps, ownership, ownership.foreignBits() | ownership.hiddenBits());
  Parts parts;
  for (std::size_t index = 0; index < maps.size(); ++index)
  {
    if (const std::optional<sparse::BlockMap>& map = maps[index])
    {
      parts.push_back({ ownership.pieces[index].grid, *map });
    }
  }
  Parts shown;
  std::copy_if(parts.begin(), parts.end(), std::back_inserter(shown),
    [](const ActiveVoxels& part) { return part.map.topology.voxels > 0; });
  return shown.empty() && !parts.empty() ? Parts{ parts.front() } : shown;
}

/// The points at the corners of each part's cells.
Parts cornersOf(const Parts& cells, Backend backend, const Progress& progress)
{
  Parts corners;
  std::vector<Index3> pointCounts;
  std::vector<Workload> workloads;
  for (const auto& [grid, map] : cells)
  {
    corners.push_back({ grid, sparse::BlockMap() });
    pointCounts.push_back(sizeOf(grid, false));
    workloads.push_back(
      sparse::mapWorkload(map.topology.bytes(), sparse::kDilatedBytesPerCoreSecond));
  }
  runOnPieces(backend, workloads, progress,
    [&](std::size_t part, Backend chosen, const Progress& /*own*/)
    {
      corners[part].map.topology = cornersOf(cells[part].map.topology, pointCounts[part], chosen);
    });
  return corners;
}

/// For each active voxel, its point, or else the centre of its cell.
vtkSmartPointer<vtkPoints> pointsOf(
  const Parts& parts, const std::vector<GridPoints>& grids, bool ofCells, const Progress& progress)
{
  using Position = std::array<double, 3>;
  const std::vector<Run> runs = runsOf(parts);
  const auto tiles = static_cast<Index>(runs.size());
  DoubleRows positions(runs.empty() ? 0 : runs.back().voxels.end, 3, tiles);
  forEachTile(Backend::Cpu, tiles, progress,
    [&](Index tile, Stage& stage)
    {
      const Run& run = runs[tile];
      const GridPoints& points = grids[run.part];
      const std::vector<Index3> steps = ofCells ? points.cornerSteps() : std::vector<Index3>(1);
      const double share = 1 / static_cast<double>(steps.size());
      const sparse::TopologyView active = parts[run.part].map.topology.view();
      Position* next = &positions.at<Position>(run.voxels.first);
      const auto locate = [&](const Index3& voxel, Index /*place*/)
      {
        const Index3 index = minus(voxel, active.layout.domain.origin);
        Position sum{};
        for (const Index3& step : steps)
        {
          const Position point = points.at(plus(index, step));
          sum = { sum[0] + share * point[0], sum[1] + share * point[1], sum[2] + share * point[2] };
        }
        *next++ = sum;
      };
      for (Index block = run.blocks.first; block < run.blocks.end; ++block)
      {
        active.forEachVoxel(block, locate);
      }
      positions.measure(tile, run.voxels, stage);
    });
  return positions.toPoints();
}

void addVertices(const Parts& parts, vtkUnstructuredGrid* mesh)
{
  const std::vector<Run> runs = runsOf(parts);
  MeshCells vertices(CellRun().next(mesh->GetNumberOfPoints(), 1));
  forEachTile(Backend::Cpu, static_cast<Index>(runs.size()), {}, [&](Index tile, Stage& /*stage*/)
    { vertices.layOnOwnPoints({ runs[tile].voxels, runs[tile].voxels }); });
  vertices.moveInto(mesh);
}

void addCells(const Parts& parts, const Parts& corners, const std::vector<GridPoints>& grids,
  vtkUnstructuredGrid* mesh)
{
  const std::vector<Index> firstPoints = startsOf(corners);
  const std::vector<Run> runs = runsOf(parts);
  std::vector<CellRun> laid;
  CellRun last;
  for (const Run& run : runs)
  {
    last = laid.emplace_back(last.next(run.voxels.count(), grids[run.part].cornerSteps().size()));
  }
  MeshCells cells(last);
  forEachTile(Backend::Cpu, static_cast<Index>(runs.size()), {},
    [&](Index tile, Stage& /*stage*/)
    {
      const std::size_t part = runs[tile].part;
      Index* ids = cells.lay(laid[tile]);
      connect(parts[part].map.topology, runs[tile].blocks, corners[part].map.topology,
        grids[part].cornerSteps(), ids);
      if (const Index first = firstPoints[part]; first > 0)
      {
        std::transform(
          ids, ids + laid[tile].corners.count(), ids, [first](Index id) { return first + id; });
      }
    });
  cells.moveInto(mesh);
}

void fillMesh(const Parts& parts, Voxels voxels, Backend backend, const Progress& progress,
  vtkUnstructuredGrid* mesh)
{
  std::vector<GridPoints> grids;
  grids.reserve(parts.size());
  for (const ActiveVoxels& part : parts)
  {
    grids.emplace_back(part.grid);
  }
  if (voxels != Voxels::Cells)
  {
    const bool ofCells = voxels == Voxels::CellCenters;
    mesh->SetPoints(pointsOf(parts, grids, ofCells, partOf(progress, 1, 1, 3)));
    addVertices(parts, mesh);
    addActiveTuples(parts, ofCells, backend, mesh->GetPointData());
    return;
  }
  const Parts corners = cornersOf(parts, backend, partOf(progress, 1, 1, 5));
  mesh->SetPoints(pointsOf(corners, grids, false, partOf(progress, 2, 1, 5)));
  addCells(parts, corners, grids, mesh);
  addActiveTuples(parts, true, backend, mesh->GetCellData());
  addActiveTuples(corners, false, backend, mesh->GetPointData());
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
  const DistributedBlocks grids = requireGrids(input, this->GetRanks());
  if (grids.empty())
  {
    return;
  }
  const auto partsFor = [&](Kind kind)
  {
    const bool ofCells = kind != Kind::Points;
    const DistributedBlocks sparse = sparseAmong(grids, ofCells);
    return sparse.empty() ? Parts() : partsOf(ownershipOf(input, sparse, ofCells), backend);
  };
  Kind kind = asked == Kind::Auto ? Kind::Cells : asked;
  Parts parts = partsFor(kind);
  const auto hasAny = [&] { return grids.ranks().any(!parts.empty()); };
  if (asked == Kind::Auto && !hasAny())
  {
    kind = Kind::Points;
    parts = partsFor(kind);
  }
  if (!hasAny())
  {
    throw InputError(asked == Kind::Auto
        ? "The input has no sparse array. Apply To Sparse Blocks first."
        : std::string("The input has no sparse ") + (asked == Kind::Points ? "point" : "cell") +
          " array. Set Voxels to 'Auto', or apply To Sparse Blocks to one.");
  }
  vtkUnstructuredGrid* output = vtkUnstructuredGrid::GetData(outputs);
  if (!parts.empty())
  {
    fillMesh(parts, kind, backend, this->GetProgressReporter(), output);
    setFillValues(output->GetPointData(), fillValuesOf(grids, kind == Kind::CellCenters));
    setFillValues(output->GetCellData(), fillValuesOf(grids, true));
  }
  output->GetFieldData()->ShallowCopy(input->GetFieldData());
}
