#include "VoxelMesh.h"

#include "PlainArray.h"

#include <vtkCellArray.h>
#include <vtkTypeInt64Array.h>
#include <vtkUnstructuredGrid.h>

#include <numeric>

namespace vkern
{
namespace
{

vtkSmartPointer<vtkTypeInt64Array> adoptIds(Buffer ids, Index count)
{
  const auto array = vtkSmartPointer<vtkTypeInt64Array>::New();
  array->SetVoidArray(ids.release(), count, 0, vtkAbstractArray::VTK_DATA_ARRAY_FREE);
  return array;
}

} // namespace

DoubleRows::DoubleRows(Index rows, int components, Index parts)
  : shape_{ ScalarType::Float64, { rows, 1, 1 }, components }
  , memory_(allocate(shape_.bytes()))
  , parts_(parts)
{
}

void DoubleRows::measure(Index part, const sparse::Span& rows, Stage& stage)
{
  const Components values = crop(interleaved(memory_.get(), shape_), rows.box());
  compare(values, values, {}, stage, parts_[part]);
}

vtkSmartPointer<vtkDataArray> DoubleRows::toArray(
  const std::string& name, const std::vector<const char*>& components)
{
  vtkSmartPointer<vtkDataArray> array = newPlainArray(VTK_DOUBLE, shape_, std::move(memory_));
  array->SetName(name.c_str());
  for (std::size_t component = 0; component < components.size(); ++component)
  {
    array->SetComponentName(static_cast<vtkIdType>(component), components[component]);
  }
  setMeasured(array, combined(parts_));
  return array;
}

vtkSmartPointer<vtkPoints> DoubleRows::toPoints()
{
  auto points = vtkSmartPointer<vtkPoints>::New();
  points->SetData(toArray("Points"));
  setMeasured(points->GetData(), combined(parts_)); // again, since that has modified it
  return points;
}

MeshCells::MeshCells(Index cells, int corners)
  : cells_(cells)
  , corners_(corners)
  , offsets_(allocate((cells + 1) * Index{ sizeof(Index) }))
  , ids_(allocate(cells * corners * Index{ sizeof(Index) }))
{
}

void MeshCells::lay(const sparse::Span& cells, bool ownPoints) const
{
  auto* offsets = static_cast<Index*>(offsets_.get());
  std::generate(offsets + cells.first, offsets + cells.end,
    [step = corners_, cell = cells.first]() mutable { return step * cell++; });
  if (ownPoints)
  {
    std::iota(cornersOf(cells.first), cornersOf(cells.end), cells.first * corners_);
  }
}

vtkSmartPointer<vtkUnstructuredGrid> MeshCells::toMesh(vtkPoints* points)
{
  constexpr int kTypes[] = { VTK_VERTEX, VTK_LINE, VTK_QUAD, VTK_HEXAHEDRON };
  static_cast<Index*>(offsets_.get())[cells_] = cells_ * corners_;
  vtkNew<vtkCellArray> cells;
  cells->SetData(
    adoptIds(std::move(offsets_), cells_ + 1), adoptIds(std::move(ids_), cells_ * corners_));
  auto mesh = vtkSmartPointer<vtkUnstructuredGrid>::New();
  mesh->SetPoints(points);
  mesh->SetCells(kTypes[__builtin_ctz(corners_)], cells);
  return mesh;
}

} // namespace vkern
