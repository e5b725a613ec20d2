#include "Sparse/vtkExtractActiveVoxels.h"

#include "Arrays/MissingValues.h"
#include "Core/Execution.h"
#include "Grid/GridPoints.h"
#include "Sparse/ActiveTuples.h"
#include "SparseData/SparseVolume.h"
#include "SparseData/VoxelMesh.h"
#include "core/Error.h"
#include "source/PieceLoop.h"
#include "sparse/Corners.h"
#include "sparse/MapOperations.h"

#include <vtkCellData.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkUnstructuredGrid.h>

using namespace vkern;

namespace
{

using Filter = vtkExtractActiveVoxels;

constexpr Index kVoxelsPerTile = 1 << 15;

using Parts = std::vector<ActiveVoxels>;

/// Some blocks of a part.
struct VoxelTile
{
  std::size_t part;
  sparse::Span blocks;
  sparse::Span voxels; // among those of all parts
};

using Tiles = std::vector<VoxelTile>;

Tiles tilesOf(const Parts& parts)
{
  Tiles tiles;
  for (std::size_t part = 0; part < parts.size(); ++part)
  {
    const sparse::Topology& topology = parts[part].map.topology;
    for (const sparse::Span& blocks : topology.runsOf(kVoxelsPerTile))
    {
      const Index first = tiles.empty() ? 0 : tiles.back().voxels.end;
      tiles.push_back({ part, blocks, { first, first + topology.placesOf(blocks).count() } });
    }
  }
  return tiles;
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
  const Parts shown =
    filtered(parts, [](const ActiveVoxels& part) { return part.map.topology.voxels > 0; });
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
vtkSmartPointer<vtkPoints> pointsOf(const Parts& parts, const Tiles& tiles,
  const std::vector<GridPoints>& grids, bool ofCells, const Progress& progress)
{
  using Position = std::array<double, 3>;
  const auto count = static_cast<Index>(tiles.size());
  DoubleRows positions(tiles.empty() ? 0 : tiles.back().voxels.end, 3, count);
  forEachTile(Backend::Cpu, count, progress,
    [&](Index tile, Stage& stage)
    {
      const auto& [part, blocks, voxels] = tiles[tile];
      const GridPoints& points = grids[part];
      const std::vector<Index3> steps = ofCells ? points.cornerSteps() : std::vector<Index3>(1);
      const double share = 1 / static_cast<double>(steps.size());
      const sparse::TopologyView active = parts[part].map.topology.view();
      Position* next = &positions.at<Position>(voxels.first);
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
      for (Index block = blocks.first; block < blocks.end; ++block)
      {
        active.forEachVoxel(block, locate);
      }
      positions.measure(tile, voxels, stage);
    });
  return positions.toPoints();
}

void addVertices(const Tiles& tiles, vtkUnstructuredGrid* mesh)
{
  MeshCells vertices(CellRun().next(mesh->GetNumberOfPoints(), 1));
  forEachTile(Backend::Cpu, static_cast<Index>(tiles.size()), {}, [&](Index tile, Stage& /*stage*/)
    { vertices.layOnOwnPoints({ tiles[tile].voxels, tiles[tile].voxels }); });
  vertices.moveInto(mesh);
}

void addCells(const Parts& parts, const Tiles& tiles, const Parts& corners,
  const std::vector<GridPoints>& grids, vtkUnstructuredGrid* mesh)
{
  const std::vector<Index> firstPoints = startsOf(corners);
  std::vector<CellRun> laid;
  CellRun last;
  for (const VoxelTile& tile : tiles)
  {
    last = laid.emplace_back(last.next(tile.voxels.count(), grids[tile.part].cornerSteps().size()));
  }
  MeshCells cells(last);
  forEachTile(Backend::Cpu, static_cast<Index>(tiles.size()), {},
    [&](Index tile, Stage& /*stage*/)
    {
      const std::size_t part = tiles[tile].part;
      Index* ids = cells.lay(laid[tile]);
      connect(parts[part].map.topology, tiles[tile].blocks, corners[part].map.topology,
        grids[part].cornerSteps(), ids);
      if (const Index first = firstPoints[part]; first > 0)
      {
        std::transform(
          ids, ids + laid[tile].corners.count(), ids, [first](Index id) { return first + id; });
      }
    });
  cells.moveInto(mesh);
}

void fillMesh(const Parts& parts, Filter::VoxelKinds voxels, Backend backend,
  const Progress& progress, vtkUnstructuredGrid* mesh)
{
  const auto grids = mapped(parts, [](const ActiveVoxels& part) { return GridPoints(part.grid); });
  const Tiles tiles = tilesOf(parts);
  if (voxels != Filter::CELLS)
  {
    const bool ofCells = voxels == Filter::CELL_CENTERS;
    mesh->SetPoints(pointsOf(parts, tiles, grids, ofCells, partOf(progress, 1, 1, 3)));
    addVertices(tiles, mesh);
    addActiveTuples(parts, ofCells, backend, mesh->GetPointData());
    return;
  }
  const Parts corners = cornersOf(parts, backend, partOf(progress, 1, 1, 5));
  mesh->SetPoints(pointsOf(corners, tilesOf(corners), grids, false, partOf(progress, 2, 1, 5)));
  addCells(parts, tiles, corners, grids, mesh);
  addActiveTuples(parts, true, backend, mesh->GetCellData());
  addActiveTuples(corners, false, backend, mesh->GetPointData());
}

} // namespace

vtkStandardNewMacro(vtkExtractActiveVoxels);

void vtkExtractActiveVoxels::Run(vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  const VoxelKinds asked = enumOf(
    this->Voxels, CELL_CENTERS, "Voxels must be 'Auto', 'Points', 'Cells' or 'Cell Centers'.");
  const vkern::Backend backend = this->GetUsableBackend();
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const DistributedBlocks grids = requireGrids(input, this->GetRanks());
  if (grids.empty())
  {
    return;
  }
  const auto partsFor = [&](VoxelKinds kind)
  {
    const bool ofCells = kind != POINTS;
    const DistributedBlocks sparse = sparseAmong(grids, ofCells);
    return sparse.empty() ? Parts() : partsOf(ownershipOf(input, sparse, ofCells), backend);
  };
  VoxelKinds kind = asked == AUTO ? CELLS : asked;
  Parts parts = partsFor(kind);
  const auto hasAny = [&] { return grids.ranks().any(!parts.empty()); };
  if (asked == AUTO && !hasAny())
  {
    kind = POINTS;
    parts = partsFor(kind);
  }
  if (!hasAny())
  {
    throw InputError(asked == AUTO
        ? "The input has no sparse array. Apply To Sparse Blocks first."
        : std::string("The input has no sparse ") + (asked == POINTS ? "point" : "cell") +
          " array. Set Voxels to 'Auto', or apply To Sparse Blocks to one.");
  }
  vtkUnstructuredGrid* output = vtkUnstructuredGrid::GetData(outputs);
  if (!parts.empty())
  {
    fillMesh(parts, kind, backend, this->GetProgressReporter(), output);
    setFillValues(output->GetPointData(), fillValuesOf(grids, kind == CELL_CENTERS));
    setFillValues(output->GetCellData(), fillValuesOf(grids, true));
  }
  output->GetFieldData()->ShallowCopy(input->GetFieldData());
}
