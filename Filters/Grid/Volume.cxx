#include "Grid/Volume.h"

#include "core/Error.h"
#include "core/Overlaps.h"

#include <vtkCellData.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataObjectTreeIterator.h>
#include <vtkDataSetAttributes.h>
#include <vtkExtentTranslator.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkLookupTable.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

#include <algorithm>

namespace vkern
{
namespace
{

[[noreturn]] void refuse(vtkDataObject* data)
{
  if (looksLikeBoxes(data))
  {
    throw InputError("The input is the boxes of a sparse grid, which cannot be used in this form. "
                     "Apply Sparse Blocks To Dense to them first.");
  }
  throw InputError(std::string("The input is a ") + data->GetClassName() +
    ", but must be an image, rectilinear or curvilinear grid. Apply Resample To Image first.");
}

/// A composite's ShallowCopy() may share its leaves or copy them, by its kind and VTK's version.
void copyBlocks(vtkCompositeDataSet* from, vtkCompositeDataSet* to)
{
  to->CopyStructure(from);
  to->vtkDataObject::ShallowCopy(from); // the field data and the time
  const auto node = vtk::TakeSmartPointer(from->NewIterator());
  if (auto* inTree = vtkDataObjectTreeIterator::SafeDownCast(node))
  {
    inTree->VisitOnlyLeavesOff();
  }
  for (node->InitTraversal(); !node->IsDoneWithTraversal(); node->GoToNextItem())
  {
    vtkDataObject* block = node->GetCurrentDataObject();
    if (vtkCompositeDataSet::SafeDownCast(block))
    {
      to->GetDataSet(node)->vtkDataObject::ShallowCopy(block);
      continue;
    }
    const auto copy = vtk::TakeSmartPointer(block->NewInstance());
    copy->ShallowCopy(block);
    to->SetDataSet(node, copy);
  }
}

} // namespace

bool looksLikeBoxes(vtkDataObject* data)
{
  auto* mesh = vtkPointSet::SafeDownCast(data);
  return mesh && !extentOf(mesh) && mesh->GetCellData()->HasArray(kActiveVoxels);
}

const int* extentOf(vtkDataObject* data)
{
  if (auto* image = vtkImageData::SafeDownCast(data))
  {
    return image->GetExtent();
  }
  if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(data))
  {
    return rectilinear->GetExtent();
  }
  auto* curvilinear = vtkStructuredGrid::SafeDownCast(data);
  return curvilinear ? curvilinear->GetExtent() : nullptr;
}

Box boxOf(const int extent[6])
{
  return boxSpanning(
    [&](Index axis)
    {
      const Index first = extent[2 * axis];
      return std::pair(first, std::max(extent[2 * axis + 1] + Index{ 1 }, first));
    });
}

std::array<int, 6> asExtent(const Box& points)
{
  std::array<int, 6> extent{ 0, -1, 0, -1, 0, -1 };
  for (Index axis = 0; axis < 3 && !points.isEmpty(); ++axis)
  {
    extent[2 * axis] = static_cast<int>(points.origin[axis]);
    extent[2 * axis + 1] = static_cast<int>(points.end(static_cast<int>(axis)) - 1);
  }
  return extent;
}

void setExtent(vtkDataObject* grid, const Box& points)
{
  std::array<int, 6> extent = asExtent(points);
  if (auto* image = vtkImageData::SafeDownCast(grid))
  {
    image->SetExtent(extent.data());
  }
  else if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(grid))
  {
    rectilinear->SetExtent(extent.data());
  }
  else
  {
    vtkStructuredGrid::SafeDownCast(grid)->SetExtent(extent.data());
  }
}

Index3 sizeOf(vtkDataSet* grid, bool ofCells)
{
  const Index3 size = boxOf(extentOf(grid)).size;
  return perAxis([&](int axis) { return size[axis] - (ofCells && size[axis] > 1); });
}

Box pieceOf(const Box& points, int piece, int pieces, int ghostLayers)
{
  int extent[6];
  const bool hasAny = vtkNew<vtkExtentTranslator>()->PieceToExtentThreadSafe(piece, pieces,
    ghostLayers, asExtent(points).data(), extent, vtkExtentTranslator::BLOCK_MODE, 0);
  return hasAny ? boxOf(extent) : Box();
}

Box cellsOf(const Box& points, const Index3& cellCounts)
{
  return { perAxis([&](int axis) { return std::min(points.origin[axis], cellCounts[axis] - 1); }),
    perAxis([&](int axis) { return std::max<Index>(points.size[axis] - 1, 1); }) };
}

vtkDataSetAttributes* attributesOf(vtkDataSet* grid, bool ofCells)
{
  return grid->GetAttributes(ofCells ? vtkDataObject::CELL : vtkDataObject::POINT);
}

std::vector<vtkDataArray*> geometryOf(vtkDataSet* block)
{
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(block))
  {
    return { grid->GetXCoordinates(), grid->GetYCoordinates(), grid->GetZCoordinates() };
  }
  auto* set = vtkPointSet::SafeDownCast(block);
  return set && set->GetPoints() ? std::vector{ set->GetPoints()->GetData() }
                                 : std::vector<vtkDataArray*>();
}

std::vector<vtkAbstractArray*> arraysIn(vtkFieldData* arrays)
{
  return generated(
    arrays->GetNumberOfArrays(), [&](int index) { return arrays->GetAbstractArray(index); });
}

std::vector<vtkDataArray*> dataArraysIn(vtkFieldData* arrays)
{
  return filtered(
    mapped(arraysIn(arrays), vtkDataArray::SafeDownCast), [](auto* own) { return own; });
}

std::string nameOf(vtkAbstractArray* array)
{
  return array->GetName() ? array->GetName() : "";
}

void requireLength(vtkAbstractArray* array, const Index3& size, bool isOnCells)
{
  const std::string kind = isOnCells ? "cell" : "point";
  if (array->GetNumberOfTuples() != product(size) && rankOf(array) == kHere)
  {
    throw InputError("The " + kind + " array '" + nameOf(array) + "' has " +
      std::to_string(array->GetNumberOfTuples()) + " tuples, but its grid has " +
      std::to_string(product(size)) + " " + kind + "s. Mend it, or remove it with Pass Arrays.");
  }
}

bool isLike(vtkAbstractArray* array, vtkAbstractArray* model)
{
  return array && array->GetDataType() == model->GetDataType() &&
    array->GetNumberOfComponents() == model->GetNumberOfComponents();
}

void addInRolesOf(vtkAbstractArray* model, vtkDataSetAttributes* from, vtkAbstractArray* array,
  vtkDataSetAttributes* to)
{
  const int place = to->AddArray(array);
  for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
  {
    if (from->GetAbstractAttribute(role) == model)
    {
      to->SetActiveAttribute(place, role);
    }
  }
}

void copyLabels(vtkAbstractArray* from, vtkAbstractArray* to)
{
  to->SetName(from->GetName());
  to->CopyComponentNames(from);
  if (auto* numeric = vtkDataArray::SafeDownCast(to))
  {
    numeric->SetLookupTable(vtkDataArray::SafeDownCast(from)->GetLookupTable());
  }
  if (from->HasInformation())
  {
    to->CopyInformation(from->GetInformation(), /*deep=*/0);
    markAsHere(to);
    to->Modified(); // drops the ranges that came along
  }
}

Box boundingExtentOf(const DistributedBlocks& grids)
{
  return boundsOf(mapped(grids, [](vtkDataSet* grid) { return boxOf(extentOf(grid)); }));
}

DistributedBlocks gridsOf(vtkDataObject* data, const Ranks& ranks)
{
  return { data,
    [](vtkDataSet* block) { return extentOf(block) && !boxOf(extentOf(block)).isEmpty(); }, ranks };
}

DistributedBlocks requireGrids(vtkDataObject* data, const Ranks& ranks)
{
  DistributedBlocks grids = gridsOf(data, ranks);
  if (grids.empty())
  {
    const auto leaves = vtkCompositeDataSet::GetDataSets<vtkDataObject>(data);
    if (const auto other = std::find_if_not(leaves.rbegin(), leaves.rend(), extentOf);
      other != leaves.rend())
    {
      refuse(*other);
    }
  }
  return grids;
}

DistributedBlocks copyVolume(vtkDataObject* input, vtkDataObject* output, const Ranks& ranks)
{
  auto* composite = vtkCompositeDataSet::SafeDownCast(input);
  composite ? copyBlocks(composite, vtkCompositeDataSet::SafeDownCast(output))
            : output->ShallowCopy(input);
  return requireGrids(output, ranks);
}

} // namespace vkern
