// Extracts the level sets of fields as one mesh. Both back ends give the same bytes.
#pragma once

#include "contour/Field.h"

namespace vkern::contour
{

/// An array of the mesh, with a tuple for each point or cell.
struct MeshArray
{
  Components part(Index first, Index count) const
  {
    return crop(interleaved(memory.get(), shape), { { first, 0, 0 }, { count, 1, 1 } });
  }

  Shape shape{};
  Buffer memory{}; // from allocate(), or null if the mesh has no such array
  ValueRanges ranges{};
};

/// Cells with the same number of points, as vtkCellArray holds them.
struct MeshCells
{
  MeshArray offsets;
  MeshArray connectivity;
};

struct Mesh
{
  MeshArray positions;
  MeshArray normals;
  MeshArray isovalues;
  std::array<MeshCells, 3> cells; // vertices, lines and triangles
  std::vector<MeshArray> pointArrays;
  std::vector<MeshArray> cellArrays;
};

struct Request
{
  /// Returns the table for a grid with that many axes longer than one.
  std::function<CaseTable(int dims, bool isLeftHanded)> casesFor;

  ScalarType positionType = ScalarType::Float32;
  std::optional<ScalarType> isovalueType{};
  bool hasNormals = false;
};

/// `fields` must not be empty. Throws InputError if the mesh does not fit into memory.
Mesh extract(std::vector<Field> fields, const Request& request, Backend backend,
  const Progress& progress = {});

} // namespace vkern::contour
