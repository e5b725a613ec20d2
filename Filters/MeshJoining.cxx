#include "MeshJoining.h"

#include "ArraySource.h"
#include "PlainArray.h"
#include "Volume.h"
#include "runtime/Pieces.h"

#include <vtkCellArray.h>
#include <vtkDataSetAttributes.h>
#include <vtkTypeInt64Array.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

namespace vkern
{
namespace
{

using Meshes = std::vector<vtkUnstructuredGrid*>;
using Arrays = std::vector<vtkAbstractArray*>;

/// For bits, strings and variants.
vtkSmartPointer<vtkAbstractArray> joinedTuples(const Arrays& parts)
{
  const auto whole = vtk::TakeSmartPointer(parts.front()->NewInstance());
  whole->SetNumberOfComponents(parts.front()->GetNumberOfComponents());
  for (vtkAbstractArray* part : parts)
  {
    whole->InsertTuples(whole->GetNumberOfTuples(), part->GetNumberOfTuples(), 0, part);
  }
  copyLabels(parts.front(), whole);
  return whole;
}

/// The ranges of the values go to `measured`.
vtkSmartPointer<vtkDataArray> joinedNumbers(const Arrays& parts, Comparison& measured)
{
  Sources rows;
  std::vector<Index> firsts{ 0 };
  for (vtkAbstractArray* part : parts)
  {
    rows.push_back(sourceOf(vtkDataArray::SafeDownCast(part), { part->GetNumberOfTuples(), 1, 1 }));
    firsts.push_back(firsts.back() + part->GetNumberOfTuples());
  }
  const Shape shape = rows.front()->shape().withSize({ firsts.back(), 1, 1 });
  Buffer memory = allocate(shape.bytes());
  const PlainSource all(interleaved(memory.get(), shape));
  forEachPiece(workloadsOf(rows),
    [&](std::size_t part)
    {
      const Box box{ {}, rows[part]->shape().size };
      rows[part]->expand(box, crop(all.views(), box.movedBy({ firsts[part], 0, 0 })), Backend::Cpu);
    });
  measured = compare(all, all);
  const auto whole = newPlainArray(parts.front()->GetDataType(), shape, std::move(memory));
  copyLabels(parts.front(), whole);
  setMeasured(whole, measured);
  return whole;
}

vtkSmartPointer<vtkPoints> joinedPoints(const Meshes& meshes)
{
  Arrays parts(meshes.size());
  std::transform(meshes.begin(), meshes.end(), parts.begin(),
    [](vtkUnstructuredGrid* mesh) { return mesh->GetPoints()->GetData(); });
  Comparison measured;
  auto points = vtkSmartPointer<vtkPoints>::New();
  points->SetData(joinedNumbers(parts, measured));
  setMeasured(points->GetData(), measured); // again, since that has modified it
  return points;
}

void joinCells(const Meshes& meshes, vtkUnstructuredGrid* whole)
{
  struct Start
  {
    Index point = 0;
    Index cell = 0;
    Index corner = 0;
  };
  std::vector<Start> starts(1);
  for (vtkUnstructuredGrid* mesh : meshes)
  {
    const Start last = starts.back();
    starts.push_back({ last.point + mesh->GetNumberOfPoints(), last.cell + mesh->GetNumberOfCells(),
      last.corner + mesh->GetCells()->GetNumberOfConnectivityIds() });
  }
  vtkNew<vtkUnsignedCharArray> types;
  vtkNew<vtkTypeInt64Array> offsets;
  vtkNew<vtkTypeInt64Array> corners;
  types->SetNumberOfValues(starts.back().cell);
  offsets->SetNumberOfValues(starts.back().cell + 1);
  offsets->SetValue(starts.back().cell, starts.back().corner);
  corners->SetNumberOfValues(starts.back().corner);
  const auto copyShifted = [](const vtkTypeInt64* from, Index count, vtkTypeInt64* to, Index shift)
  { std::transform(from, from + count, to, [shift](Index id) { return id + shift; }); };
  forEachTile(Backend::Cpu, static_cast<Index>(meshes.size()), {},
    [&](Index part, Stage& /*stage*/)
    {
      vtkCellArray* own = meshes[part]->GetCells();
      const auto [point, cell, corner] = starts[part];
      const Index count = starts[part + 1].cell - cell;
      std::fill_n(types->GetPointer(cell), count, meshes[part]->GetCellType(0));
      copyShifted(
        own->GetOffsetsArray64()->GetPointer(0), count, offsets->GetPointer(cell), corner);
      copyShifted(own->GetConnectivityArray64()->GetPointer(0), starts[part + 1].corner - corner,
        corners->GetPointer(corner), point);
    });
  vtkNew<vtkCellArray> cells;
  cells->SetData(offsets, corners);
  whole->SetCells(types, cells);
}

void joinAttributes(const Meshes& meshes, int kind, vtkDataSetAttributes* whole)
{
  vtkDataSetAttributes* first = meshes.front()->GetAttributes(kind);
  for (int index = 0; index < first->GetNumberOfArrays(); ++index)
  {
    vtkAbstractArray* model = first->GetAbstractArray(index);
    Arrays parts;
    for (vtkUnstructuredGrid* mesh : meshes)
    {
      vtkDataSetAttributes* own = mesh->GetAttributes(kind);
      vtkAbstractArray* part =
        model->GetName() ? own->GetAbstractArray(model->GetName()) : own->GetAbstractArray(index);
      if (isLike(part, model) && !part->GetName() == !model->GetName())
      {
        parts.push_back(part);
      }
    }
    if (parts.size() < meshes.size())
    {
      continue;
    }
    Comparison measured;
    addInRolesOf(model, first,
      holdsNumbers(model) ? joinedNumbers(parts, measured).Get() : joinedTuples(parts).Get(),
      whole);
  }
}

} // namespace

void appendMeshes(
  const std::vector<vtkSmartPointer<vtkUnstructuredGrid>>& parts, vtkUnstructuredGrid* whole)
{
  Meshes meshes;
  std::copy_if(parts.begin(), parts.end(), std::back_inserter(meshes),
    [](vtkUnstructuredGrid* part) { return part->GetNumberOfCells() > 0; });
  if (meshes.size() < 2)
  {
    whole->ShallowCopy(meshes.empty() ? parts.front().Get() : meshes.front());
    return;
  }
  whole->SetPoints(joinedPoints(meshes));
  joinCells(meshes, whole);
  for (const int kind : { vtkDataObject::POINT, vtkDataObject::CELL })
  {
    joinAttributes(meshes, kind, whole->GetAttributes(kind));
  }
}

} // namespace vkern
