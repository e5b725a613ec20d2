#include "VoxelMesh.h"

#include "ArraySource.h"
#include "PlainArray.h"
#include "Volume.h"
#include "runtime/Error.h"

#include <vtkAppendFilter.h>
#include <vtkCellArray.h>
#include <vtkImageData.h>
#include <vtkMath.h>
#include <vtkMatrix4x4.h>
#include <vtkRectilinearGrid.h>
#include <vtkTypeInt64Array.h>
#include <vtkUnstructuredGrid.h>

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

vtkSmartPointer<vtkDataArray> adoptUnmeasured(Buffer doubles, Index tuples, int components)
{
  return newPlainArray(
    VTK_DOUBLE, { ScalarType::Float64, { tuples, 1, 1 }, components }, std::move(doubles));
}

/// On all cores, where VTK would take one. Anything that modifies the array must come before.
void measure(vtkDataArray* array)
{
  const auto values = sourceOf(array, { array->GetNumberOfTuples(), 1, 1 });
  setMeasured(array, compare(*values, *values));
}

Buffer multiplesOf(Index step, Index count)
{
  constexpr Index kPerTile = 1 << 18;
  Buffer numbers = allocate(count * Index{ sizeof(Index) });
  forEachTile(Backend::Cpu, ceilDiv(count, kPerTile), {},
    [&](Index tile, Stage& /*stage*/)
    {
      auto* first = static_cast<Index*>(numbers.get());
      std::generate(first + tile * kPerTile, first + std::min(count, (tile + 1) * kPerTile),
        [step, next = tile * kPerTile]() mutable { return step * next++; });
    });
  return numbers;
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
  const auto [i, j, k] = Box{ index }.movedBy(extent_.origin).origin;
  for (int axis = 0; axis < 3; ++axis)
  {
    const double* row = transform_.data() + 4 * axis;
    point[axis] = row[0] * static_cast<double>(i) + row[1] * static_cast<double>(j) +
      row[2] * static_cast<double>(k) + row[3];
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

vtkSmartPointer<vtkDataArray> adoptDoubles(
  Buffer values, Index tuples, const std::string& name, const std::vector<const char*>& components)
{
  const auto count = static_cast<int>(components.size());
  const auto array = adoptUnmeasured(std::move(values), tuples, std::max(count, 1));
  array->SetName(name.c_str());
  for (int component = 0; component < count; ++component)
  {
    array->SetComponentName(component, components[component]);
  }
  measure(array);
  return array;
}

vtkSmartPointer<vtkUnstructuredGrid> newMesh(
  Buffer positions, Index points, Buffer connectivity, Index cells, int corners)
{
  vtkNew<vtkPoints> meshPoints;
  const auto coordinates = adoptUnmeasured(std::move(positions), points, 3);
  meshPoints->SetData(coordinates);
  measure(coordinates);
  vtkNew<vtkCellArray> meshCells;
  meshCells->SetData(adoptIds(multiplesOf(corners, cells + 1), cells + 1),
    adoptIds(
      connectivity ? std::move(connectivity) : multiplesOf(1, cells * corners), cells * corners));
  const auto mesh = vtkSmartPointer<vtkUnstructuredGrid>::New();
  mesh->SetPoints(meshPoints);
  constexpr int kTypes[] = { VTK_VERTEX, VTK_LINE, VTK_QUAD, VTK_HEXAHEDRON };
  mesh->SetCells(kTypes[__builtin_ctz(corners)], meshCells);
  return mesh;
}

void appendMeshes(
  const std::vector<vtkSmartPointer<vtkUnstructuredGrid>>& parts, vtkUnstructuredGrid* whole)
{
  vtkNew<vtkAppendFilter> append;
  vtkUnstructuredGrid* last = parts.front();
  for (vtkUnstructuredGrid* part : parts)
  {
    if (part->GetNumberOfCells() > 0)
    {
      append->AddInputData(part);
      last = part;
    }
  }
  if (append->GetNumberOfInputConnections(0) > 1)
  {
    append->Update();
    last = append->GetOutput();
  }
  whole->ShallowCopy(last);
}

} // namespace vkern
