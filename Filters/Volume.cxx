#include "Volume.h"

#include "Boxes.h"
#include "runtime/Error.h"

#include <vtkAlgorithm.h>
#include <vtkCompositeDataIterator.h>
#include <vtkDataObjectTree.h>
#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkLookupTable.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace vkern
{
namespace
{

Blanks blanksOf(vtkDataSetAttributes* attributes, const Index3& size, bool ofCells)
{
  vtkUnsignedCharArray* ghosts = attributes->GetGhostArray();
  const std::uint8_t hidden =
    ofCells ? +vtkDataSetAttributes::HIDDENCELL : +vtkDataSetAttributes::HIDDENPOINT;
  if (!ghosts ||
    std::none_of(
      ghosts->Begin(), ghosts->End(), [&](unsigned char flags) { return flags & hidden; }))
  {
    return {};
  }
  requireLength(ghosts, size, ofCells);
  return { ghosts->Begin(), hidden };
}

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

std::string listOf(const std::set<std::string>& names)
{
  std::string list;
  for (const std::string& name : names)
  {
    list += (list.empty() ? "'" : ", '") + name + "'";
  }
  return list.empty() ? "none" : list;
}

void select(const std::vector<vtkDataSet*>& grids, const std::vector<std::string>& names,
  bool onCells, const std::string& property, std::vector<VolumeArray>& selected)
{
  const std::string kind = onCells ? "cell" : "point";
  const std::set<std::string> wanted(names.begin(), names.end());
  std::set<std::string> present;
  std::map<std::tuple<std::string, int, int>, std::size_t> places;
  for (vtkDataSet* grid : grids)
  {
    vtkDataSetAttributes* attributes = attributesOf(grid, onCells);
    const Index3 size = sizeOf(grid, onCells);
    const Blanks blanks = blanksOf(attributes, size, onCells);
    for (int index = 0; index < attributes->GetNumberOfArrays(); ++index)
    {
      vtkDataArray* array = attributes->GetArray(index);
      if (!array || !array->GetName())
      {
        continue;
      }
      const std::string name = array->GetName();
      present.insert(name);
      if (name == vtkDataSetAttributes::GhostArrayName() ||
        wanted.count(name) + wanted.count(kAllArrays) == 0)
      {
        continue;
      }
      requireLength(array, size, onCells);
      const auto [place, isNew] = places.try_emplace(
        { name, array->GetDataType(), array->GetNumberOfComponents() }, selected.size());
      if (isNew)
      {
        selected.push_back({ name, onCells, {} });
      }
      selected[place->second].pieces.push_back({ array, attributes, size, blanks });
    }
  }

  const auto absent = std::find_if(wanted.begin(), wanted.end(),
    [&](const std::string& name) { return name != kAllArrays && present.count(name) == 0; });
  if (!grids.empty() && absent != wanted.end())
  {
    throw InputError(property + " names '" + *absent + "', but the input has no such numeric " +
      kind + " array. It has: " + listOf(present) + ".");
  }
}

/// ParaView interpolates an array that a filter asks for on the wrong one of points and cells. That
/// would smear fill values into their neighbours.
bool wasConverted(vtkAlgorithm* filter, const std::string& name, bool toCells)
{
  vtkAlgorithm* producer = filter->GetInputAlgorithm();
  if (!producer || !producer->IsA("vtkPVPostFilter"))
  {
    return false;
  }
  const std::vector<vtkDataSet*> blocks =
    vtkCompositeDataSet::GetDataSets(producer->GetInputDataObject(0, 0));
  return std::any_of(blocks.begin(), blocks.end(),
    [&](vtkDataSet* block)
    {
      return extentOf(block) && !attributesOf(block, toCells)->HasArray(name.c_str()) &&
        attributesOf(block, !toCells)->HasArray(name.c_str());
    });
}

} // namespace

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
  Box box;
  for (Index axis = 0; axis < 3; ++axis)
  {
    box.origin[axis] = extent[2 * axis];
    box.size[axis] = std::max<Index>(extent[2 * axis + 1] - box.origin[axis] + 1, 0);
  }
  return box;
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
  Index3 size = boxOf(extentOf(grid)).size;
  for (Index& length : size)
  {
    length -= ofCells && length > 1;
  }
  return size;
}

Box cellsOf(const Box& points, const Index3& cellCounts)
{
  Box cells;
  for (int axis = 0; axis < 3; ++axis)
  {
    cells.origin[axis] = std::min(points.origin[axis], cellCounts[axis] - 1);
    cells.size[axis] = std::max<Index>(points.size[axis] - 1, 1);
  }
  return cells;
}

vtkDataSetAttributes* attributesOf(vtkDataSet* grid, bool ofCells)
{
  return grid->GetAttributes(ofCells ? vtkDataObject::CELL : vtkDataObject::POINT);
}

void requireLength(vtkAbstractArray* array, const Index3& size, bool isOnCells)
{
  const std::string kind = isOnCells ? "cell" : "point";
  if (array->GetNumberOfTuples() != product(size) && rankOf(array) == kHere)
  {
    throw InputError("The " + kind + " array '" + (array->GetName() ? array->GetName() : "") +
      "' has " + std::to_string(array->GetNumberOfTuples()) + " tuples, but its grid has " +
      std::to_string(product(size)) + " " + kind + "s. Mend it, or remove it with Pass Arrays.");
  }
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
    to->CopyInformation(from->GetInformation());
    markAsHere(to);
    to->Modified(); // drops the ranges that came along
  }
}

void ArrayPiece::replaceWith(vtkDataArray* replacement) const
{
  copyLabels(array, replacement);
  attributes->AddArray(replacement);
}

Index VolumeArray::valueCount() const
{
  Index count = 0;
  for (const ArrayPiece& piece : pieces)
  {
    count += piece.array->GetNumberOfValues();
  }
  return count;
}

Grids gridsOf(vtkDataObject* data, const Ranks& ranks)
{
  return { data,
    [](vtkDataSet* block) { return extentOf(block) && !boxOf(extentOf(block)).isEmpty(); }, ranks };
}

Grids copyVolume(vtkDataObject* input, vtkDataObject* output, const Ranks& ranks)
{
  vtkDataObject* other = nullptr;
  const auto copyLeaf = [&](vtkDataObject* from, vtkDataObject* to)
  {
    to->ShallowCopy(from);
    other = extentOf(to) ? other : from;
  };

  if (auto* composite = vtkCompositeDataSet::SafeDownCast(input))
  {
    auto* copy = vtkCompositeDataSet::SafeDownCast(output);
    // Only ShallowCopy keeps the field data of inner nodes, but AMR cannot replace a block it has.
    vtkDataObjectTree::SafeDownCast(copy) ? copy->ShallowCopy(composite)
                                          : copy->CopyStructure(composite);
    copy->GetFieldData()->ShallowCopy(composite->GetFieldData());
    const auto leaf = vtk::TakeSmartPointer(composite->NewIterator());
    for (leaf->InitTraversal(); !leaf->IsDoneWithTraversal(); leaf->GoToNextItem())
    {
      const auto block = vtk::TakeSmartPointer(leaf->GetCurrentDataObject()->NewInstance());
      copyLeaf(leaf->GetCurrentDataObject(), block);
      copy->SetDataSet(leaf, block);
    }
  }
  else
  {
    copyLeaf(input, output);
  }
  Grids grids = gridsOf(output, ranks);
  if (grids.empty() && other)
  {
    refuse(other);
  }
  return grids;
}

std::vector<VolumeArray> selectArrays(const std::vector<vtkDataSet*>& grids,
  const std::vector<std::string>& pointNames, const std::vector<std::string>& cellNames)
{
  std::vector<VolumeArray> selected;
  select(grids, pointNames, false, "PointArrays", selected);
  select(grids, cellNames, true, "CellArrays", selected);
  return selected;
}

bool isOnlyOn(const std::vector<vtkDataSet*>& grids, const std::string& name, bool ofCells)
{
  const auto isOn = [&](bool cells)
  {
    return std::any_of(grids.begin(), grids.end(),
      [&](vtkDataSet* grid) { return attributesOf(grid, cells)->HasArray(name.c_str()); });
  };
  return isOn(ofCells) && !isOn(!ofCells);
}

ArrayChoice choiceOf(const std::vector<vtkDataSet*>& grids, vtkAlgorithm* filter, int index)
{
  vtkInformation* choice = filter->GetInputArrayInformation(index);
  const char* name = choice->Get(vtkDataObject::FIELD_NAME());
  const int association = choice->Get(vtkDataObject::FIELD_ASSOCIATION());
  const bool isOfBoxes = volumeIn(filter->GetInputDataObject(0, 0)) != nullptr;
  if (isOfBoxes && name && (isOnlyOn(grids, name, false) || isOnlyOn(grids, name, true)))
  {
    return { name, isOnlyOn(grids, name, true) };
  }
  if (name && *name && name != std::string(kDefaultArray))
  {
    return { association <= vtkDataObject::FIELD_ASSOCIATION_CELLS ? name : "",
      association == vtkDataObject::FIELD_ASSOCIATION_CELLS };
  }
  const std::vector<VolumeArray> all =
    index == 0 ? selectArrays(grids, { kAllArrays }, { kAllArrays }) : std::vector<VolumeArray>{};
  const auto isActive = [](const VolumeArray& array)
  { return array.pieces.front().array == array.pieces.front().attributes->GetScalars(); };
  auto found = std::find_if(all.begin(), all.end(), isActive);
  found = found == all.end() ? all.begin() : found;
  return found == all.end() ? ArrayChoice{} : ArrayChoice{ found->name, found->isOnCells };
}

VolumeArray selectArray(const std::vector<vtkDataSet*>& grids, vtkAlgorithm* filter, int index,
  const std::string& property)
{
  const auto [name, isOnCells] = choiceOf(grids, filter, index);
  if (name.empty() || name == kAllArrays || name == "(none)" ||
    name == vtkDataSetAttributes::GhostArrayName())
  {
    throw InputError(
      property + " must be set to one numeric point or cell array, as in ['POINTS', 'Density'].");
  }
  if (wasConverted(filter, name, isOnCells))
  {
    throw InputError(property + " names the " + (isOnCells ? "cell" : "point") + " array '" + name +
      "', but that lies on the " +
      (isOnCells ? "points. Use ['POINTS', '" : "cells. Use ['CELLS', '") + name + "'].");
  }
  std::vector<VolumeArray> found;
  select(grids, { name }, isOnCells, property, found);
  if (found.size() != 1 || found.front().pieces.size() != grids.size())
  {
    throw InputError(property + " names '" + name +
      "', which not all blocks have with one type and component count. Choose blocks with Extract "
      "Block first.");
  }
  if (found.front().pieces.front().array->GetDataType() == VTK_BIT)
  {
    for (ArrayPiece& piece : found.front().pieces)
    {
      const auto bytes = vtkSmartPointer<vtkUnsignedCharArray>::New();
      bytes->DeepCopy(piece.array);
      piece.array = bytes;
    }
  }
  return found.front();
}

} // namespace vkern
