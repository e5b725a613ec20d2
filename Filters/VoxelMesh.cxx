#include "VoxelMesh.h"

#include "PlainArray.h"
#include "Volume.h"
#include "runtime/Error.h"

#include <vtkCellArray.h>
#include <vtkImageData.h>
#include <vtkMath.h>
#include <vtkMatrix4x4.h>
#include <vtkRectilinearGrid.h>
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

GridPoints::GridPoints(vtkDataSet* grid)
  : extent_(boxOf(extentOf(grid)))
{
  if (auto* image = vtkImageData::SafeDownCast(grid))
  {
    std::copy_n(
      image->GetIndexToPhysicalMatrix()->GetData(), transform_.size(), transform_.begin());
  }
  else if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(grid))
  {
    vtkDataArray* coordinates[] = { rectilinear->GetXCoordinates(), rectilinear->GetYCoordinates(),
      rectilinear->GetZCoordinates() };
    for (int axis = 0; axis < 3; ++axis)
    {
      requireLength(coordinates[axis], { extent_.size[axis], 1, 1 }, false);
      for (Index index = 0; index < extent_.size[axis]; ++index)
      {
        axes_[axis].push_back(coordinates[axis]->GetComponent(index, 0));
      }
    }
  }
  else
  {
    points_ = vtkPointSet::SafeDownCast(grid)->GetPoints();
    if (!points_ || points_->GetNumberOfPoints() != product(extent_.size))
    {
      throw InputError("A curvilinear grid does not have a point for each place of its extent.");
    }
  }
}

std::array<double, 3> GridPoints::at(const Index3& index) const
{
  std::array<double, 3> point{};
  if (points_)
  {
    points_->GetPoint(flatten(index, extent_.size), point.data());
    return point;
  }
  if (!axes_[0].empty())
  {
    return { axes_[0][index[0]], axes_[1][index[1]], axes_[2][index[2]] };
  }
  const auto along = [&](int axis)
  { return static_cast<double>(index[axis] + extent_.origin[axis]); };
  for (int axis = 0; axis < 3; ++axis)
  {
    const double* row = transform_.data() + 4 * axis;
    point[axis] = row[0] * along(0) + row[1] * along(1) + row[2] * along(2) + row[3];
  }
  return point;
}

std::vector<Index3> GridPoints::cornerSteps() const
{
  std::vector<Index3> steps(1);
  for (int axis = 0; axis < 3; ++axis)
  {
    const std::size_t count = extent_.size[axis] > 1 ? steps.size() : 0;
    for (std::size_t corner = 0; corner < count; ++corner)
    {
      steps.push_back(steps[corner]);
      steps.back()[axis] = 1;
    }
    if (count == 2) // a quad's corners go round
    {
      std::swap(steps[2], steps[3]);
    }
  }
  if (steps.size() == 8)
  {
    double edges[3][3];
    for (int axis = 0; axis < 3; ++axis)
    {
      vtkMath::Subtract(at({ axis == 0, axis == 1, axis == 2 }).data(), at({}).data(), edges[axis]);
    }
    std::rotate(
      steps.begin(), steps.begin() + (vtkMath::Determinant3x3(edges) < 0 ? 4 : 0), steps.end());
  }
  return steps;
}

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
