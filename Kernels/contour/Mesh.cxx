#include "contour/Mesh.h"

#include "contour/MeshWriting.h"
#include "encoding/EncodedSource.h"

#include <cstring>

namespace vkern::contour
{
namespace
{

Workload workloadOf(const Blocks& blocks)
{
  Workload all;
  const auto include = [&](const BoxReader& reader, bool isReadWhole)
  {
    if (!reader.pieces().empty())
    {
      // Plain values are read in place, and only where the surface is.
      const Source& source = *reader.pieces().front().values;
      const Index bytes =
        blocks.candidateCount() * source.shape().withSize(blocks.blockSize()).bytes();
      all.include(source.workload(isReadWhole || asEncoded(&source) ? bytes : bytes / kSide));
    }
  };
  for (const BoxReader* reader : blocks.field().readers())
  {
    include(*reader, true);
  }
  for (const BoxReader* reader : blocks.field().grid().carriedReaders())
  {
    include(*reader, false);
  }
  return all;
}

/// Returns a mesh that has room for the surfaces, and no values yet.
Mesh allocateMesh(const std::vector<Surface>& surfaces, const Request& request)
{
  const Index points = sumOf(surfaces, &Surface::pointCount);
  const Index cells = sumOf(surfaces, &Surface::cellCount);
  const Grid& grid = surfaces.front().blocks().field().grid();
  Mesh mesh;
  mesh.pointArrays.resize(grid.pointArrays.size());
  mesh.cellArrays.resize(grid.cellArrays.size());

  std::vector<MeshArray*> arrays;
  const auto plan = [&](MeshArray& array, Index tuples, ScalarType type, int components = 1)
  { arrays.emplace_back(&array)->shape = { type, { tuples, 1, 1 }, components }; };
  const auto planLike = [&](
                          std::vector<MeshArray>& own, const std::vector<Array>& like, Index tuples)
  {
    for (std::size_t array = 0; array < own.size(); ++array)
    {
      plan(
        own[array], tuples, like[array].values.shape().type, like[array].values.shape().components);
    }
  };
  plan(mesh.positions, points, request.positionType, 3);
  if (request.hasNormals)
  {
    plan(mesh.normals, points, ScalarType::Float32, 3);
  }
  if (request.isovalueType)
  {
    plan(mesh.isovalues, points, *request.isovalueType);
  }
  planLike(mesh.pointArrays, grid.pointArrays, points);
  planLike(mesh.cellArrays, grid.cellArrays, cells);
  for (int dims = 1; dims <= 3; ++dims)
  {
    const Index count = sumOf(
      surfaces, [&](const Surface& own) { return own.job().dims == dims ? own.cellCount() : 0; });
    const ScalarType type =
      std::max(points, count * dims) <= INT32_MAX ? ScalarType::Int32 : ScalarType::Int64;
    plan(mesh.cells[dims - 1].offsets, count + 1, type);
    plan(mesh.cells[dims - 1].connectivity, count * dims, type);
  }

  requireRoomForSurface(
    "The surface has " + std::to_string(points) + " points and " + std::to_string(cells) + " cells",
    static_cast<double>(
      sumOf(arrays, [](const MeshArray* array) { return array->shape.bytes(); })));
  for (MeshArray* array : arrays)
  {
    array->memory = allocate(array->shape.bytes());
  }
  for (const MeshCells& ofKind : mesh.cells)
  {
    std::memset(ofKind.offsets.memory.get(), 0, ofKind.offsets.shape.tupleBytes());
  }
  return mesh;
}

Mesh extractOn(
  Backend backend, const std::vector<Blocks>& all, const Request& request, const Progress& progress)
{
  // Counting and writing each take about half the time.
  const auto count = static_cast<Index>(all.size());
  const std::vector<Surface> surfaces = generated(count,
    [&](Index index)
    {
      const Grid& grid = all[index].field().grid();
      return Surface(all[index], request.casesFor(dimsOf(grid.size), grid.isLeftHanded), backend,
        partOf(progress, index, 1, 2 * count));
    });
  Mesh mesh = allocateMesh(surfaces, request);
  Start start;
  for (Index index = 0; index < count; ++index)
  {
    const Surface& surface = surfaces[index];
    const bool startsKind = index > 0 && surface.job().dims != surfaces[index - 1].job().dims;
    start.cellOfItsKind = startsKind ? 0 : start.cellOfItsKind;
    write(surface, start, mesh, partOf(progress, count + index, 1, 2 * count));
    start = { start.point + surface.pointCount(), start.cell + surface.cellCount(),
      start.cellOfItsKind + surface.cellCount() };
  }
  return mesh;
}

} // namespace

Mesh extract(
  std::vector<Field> fields, const Request& request, Backend backend, const Progress& progress)
{
  // VTK numbers the vertices first, then the lines, and then the polygons.
  std::stable_sort(fields.begin(), fields.end(),
    [](const Field& a, const Field& b) { return dimsOf(a.grid().size) < dimsOf(b.grid().size); });
  const std::vector<Blocks> blocks = mapped(fields, [](const Field& own) { return Blocks(own); });
  Workload workload;
  for (const Blocks& own : blocks)
  {
    workload.include(workloadOf(own));
  }
  Mesh mesh;
  runOn(backend, workload,
    [&](Backend chosen) { mesh = extractOn(chosen, blocks, request, progress); });
  return mesh;
}

} // namespace vkern::contour
