#include "SparseData/VoxelMesh.h"

#include "Arrays/PlainArray.h"

#include <vtkCellArray.h>
#include <vtkTypeInt64Array.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <numeric>

namespace vkern
{
namespace
{

template <class Array>
vtkSmartPointer<Array> adopt(Buffer values, Index count)
{
  const auto array = vtkSmartPointer<Array>::New();
  array->SetVoidArray(values.release(), count, 0, vtkAbstractArray::VTK_DATA_ARRAY_FREE);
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
  findRanges(values, stage, parts_[part]);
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

CellRun CellRun::next(Index cellCount, std::size_t cornerCount) const
{
  const auto each = static_cast<int>(cornerCount);
  return { { cells.end, cells.end + cellCount }, { corners.end, corners.end + cellCount * each },
    each };
}

MeshCells::MeshCells(const CellRun& last)
  : last_(last)
  , types_(allocate(last.cells.end))
  , offsets_(allocate((last.cells.end + 1) * Index{ sizeof(Index) }))
  , ids_(allocate(last.corners.end * Index{ sizeof(Index) }))
{
}

Index* MeshCells::lay(const CellRun& run) const
{
  constexpr std::uint8_t kTypes[] = { VTK_VERTEX, VTK_LINE, VTK_QUAD, VTK_HEXAHEDRON };
  std::fill_n(static_cast<std::uint8_t*>(types_.get()) + run.cells.first, run.cells.count(),
    kTypes[__builtin_ctz(run.cornersOfEach)]);
  std::generate_n(static_cast<Index*>(offsets_.get()) + run.cells.first, run.cells.count(),
    [run, cell = Index{ 0 }]() mutable { return run.corners.first + run.cornersOfEach * cell++; });
  return static_cast<Index*>(ids_.get()) + run.corners.first;
}

void MeshCells::layOnOwnPoints(const CellRun& run) const
{
  Index* ids = lay(run);
  std::iota(ids, ids + run.corners.count(), run.corners.first);
}

void MeshCells::moveInto(vtkUnstructuredGrid* mesh)
{
  const Index count = last_.cells.end;
  static_cast<Index*>(offsets_.get())[count] = last_.corners.end;
  vtkNew<vtkCellArray> cells;
  cells->SetData(adopt<vtkTypeInt64Array>(std::move(offsets_), count + 1),
    adopt<vtkTypeInt64Array>(std::move(ids_), last_.corners.end));
  mesh->SetCells(adopt<vtkUnsignedCharArray>(std::move(types_), count), cells);
}

} // namespace vkern
