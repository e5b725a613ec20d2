#include "Arrays/ArraySelection.h"

#include "Grid/Blanking.h"
#include "core/Error.h"

#include <vtkAlgorithm.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace vkern
{
namespace
{

void select(const std::vector<vtkDataSet*>& grids, const std::vector<std::string>& names,
  bool onCells, const std::string& property, std::vector<VolumeArray>& selected)
{
  const std::string kind = onCells ? "cell" : "point";
  const std::set<std::string> wanted = wantedAmong(names);
  std::set<std::string> present;
  std::map<std::tuple<std::string, int, int>, std::size_t> places;
  for (vtkDataSet* grid : grids)
  {
    vtkDataSetAttributes* attributes = attributesOf(grid, onCells);
    const Index3 size = sizeOf(grid, onCells);
    for (vtkDataArray* array : dataArraysIn(attributes))
    {
      if (!array->GetName())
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
      selected[place->second].pieces.push_back({ array, attributes, size, {} });
    }
  }

  const auto absent = std::find_if(wanted.begin(), wanted.end(),
    [&](const std::string& name) { return name != kAllArrays && present.count(name) == 0; });
  if (!grids.empty() && absent != wanted.end())
  {
    const std::string list =
      joinedText(present, ", ", [](const std::string& name) { return "'" + name + "'"; });
    throw InputError(property + " names '" + *absent + "', but the input has no such numeric " +
      kind + " array. It has: " + (list.empty() ? "none" : list) + ".");
  }
}

/// The arrays of a grid share their blanks.
void addBlanks(const std::vector<vtkDataSet*>& grids, std::vector<VolumeArray>& arrays)
{
  std::map<vtkDataSetAttributes*, vtkSmartPointer<vtkUnsignedCharArray>> flagsOf;
  for (const bool onCells : { false, true })
  {
    const auto isOfKind = [&](const VolumeArray& array) { return array.isOnCells == onCells; };
    if (anyOf(arrays, isOfKind))
    {
      for (vtkDataSet* grid : grids)
      {
        flagsOf[attributesOf(grid, onCells)] = blankingOf(grid, onCells);
      }
    }
  }
  for (VolumeArray& array : arrays)
  {
    for (ArrayPiece& piece : array.pieces)
    {
      piece.flags = flagsOf[piece.attributes];
      piece.blanks =
        piece.flags ? Blanks{ piece.flags->Begin(), hiddenBitOf(array.isOnCells) } : Blanks{};
    }
  }
}

/// ParaView interpolates an array that a filter asks for on the wrong one of points and cells. That
/// would smear fill values into their neighbours.
bool wasConverted(vtkAlgorithm* filter, const std::string& name, bool toCells)
{
  return anyOf(blocksBeforePostFilter(filter),
    [&](vtkDataSet* block)
    {
      return extentOf(block) && !attributesOf(block, toCells)->HasArray(name.c_str()) &&
        attributesOf(block, !toCells)->HasArray(name.c_str());
    });
}

} // namespace

Index VolumeArray::valueCount() const
{
  return sumOf(pieces, [](const ArrayPiece& piece) { return piece.array->GetNumberOfValues(); });
}

std::string whyKeptPlain(const VolumeArray& array)
{
  for (const ArrayPiece& piece : array.pieces)
  {
    const bool isInteger =
      piece.array->GetDataType() != VTK_FLOAT && piece.array->GetDataType() != VTK_DOUBLE;
    if (piece.array->GetDataType() == VTK_BIT)
    {
      return "it holds bits";
    }
    if (isInteger &&
      (array.name.rfind("vtk", 0) == 0 || piece.array == piece.attributes->GetGlobalIds() ||
        piece.array == piece.attributes->GetPedigreeIds()))
    {
      return "VTK reads its ids and masks only from plain arrays";
    }
  }
  return "";
}

std::set<std::string> wantedAmong(const std::vector<std::string>& names)
{
  std::set<std::string> wanted(names.begin(), names.end());
  if (wanted.size() > 1)
  {
    wanted.erase(kAllArrays);
  }
  return wanted;
}

std::vector<VolumeArray> selectArrays(const std::vector<vtkDataSet*>& grids,
  const std::vector<std::string>& pointNames, const std::vector<std::string>& cellNames)
{
  std::vector<VolumeArray> selected;
  select(grids, pointNames, false, "PointArrays", selected);
  select(grids, cellNames, true, "CellArrays", selected);
  addBlanks(grids, selected);
  return selected;
}

bool isOnlyOn(const std::vector<vtkDataSet*>& grids, const std::string& name, bool ofCells)
{
  const auto isOn = [&](bool cells)
  {
    return anyOf(
      grids, [&](vtkDataSet* grid) { return attributesOf(grid, cells)->HasArray(name.c_str()); });
  };
  return isOn(ofCells) && !isOn(!ofCells);
}

std::vector<vtkDataSet*> blocksBeforePostFilter(vtkAlgorithm* filter)
{
  vtkAlgorithm* producer = filter->GetInputAlgorithm();
  const bool isPostFilter = producer && producer->IsA("vtkPVPostFilter");
  return vtkCompositeDataSet::GetDataSets(
    isPostFilter ? producer->GetInputDataObject(0, 0) : nullptr);
}

void dropPlaceholders(vtkAlgorithm* filter)
{
  vtkInformationVector* choices =
    filter->GetInformation()->Get(vtkAlgorithm::INPUT_ARRAYS_TO_PROCESS());
  for (int index = 0; choices && index < choices->GetNumberOfInformationObjects(); ++index)
  {
    vtkInformation* choice = choices->GetInformationObject(index);
    const char* name = choice->Get(vtkDataObject::FIELD_NAME());
    if (name && (name == std::string("(default)") || name == std::string("(none)")))
    {
      choice->Remove(vtkDataObject::FIELD_NAME());
    }
  }
}

ArrayChoice choiceOf(const std::vector<vtkDataSet*>& grids, vtkAlgorithm* filter, int index)
{
  vtkInformation* choice = filter->GetInputArrayInformation(index);
  const char* name = choice->Get(vtkDataObject::FIELD_NAME());
  const int association = choice->Get(vtkDataObject::FIELD_ASSOCIATION());
  const bool isOfBoxes = looksLikeBoxes(filter->GetInputDataObject(0, 0));
  if (isOfBoxes && name && (isOnlyOn(grids, name, false) || isOnlyOn(grids, name, true)))
  {
    return { name, isOnlyOn(grids, name, true) };
  }
  if (name && *name)
  {
    return { association <= vtkDataObject::FIELD_ASSOCIATION_CELLS ? name : "",
      association == vtkDataObject::FIELD_ASSOCIATION_CELLS };
  }
  std::vector<VolumeArray> all;
  for (int onCells = 0; index == 0 && onCells < 2; ++onCells)
  {
    select(grids, { kAllArrays }, onCells == 1, "", all);
  }
  const auto isActive = [](const VolumeArray& array)
  { return array.pieces.front().array == array.pieces.front().attributes->GetScalars(); };
  auto found = std::find_if(all.begin(), all.end(), isActive);
  const auto holdsData = [](const VolumeArray& array) { return !tellsBlanking(array.name); };
  found = found == all.end() ? std::find_if(all.begin(), all.end(), holdsData) : found;
  return found == all.end() ? ArrayChoice{} : ArrayChoice{ found->name, found->isOnCells };
}

VolumeArray selectArray(const std::vector<vtkDataSet*>& grids, vtkAlgorithm* filter, int index,
  const std::string& property)
{
  const auto [name, isOnCells] = choiceOf(grids, filter, index);
  if (name.empty() || name == kAllArrays || name == vtkDataSetAttributes::GhostArrayName())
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
  addBlanks(grids, found);
  replaceBitsByBytes(found.front());
  return found.front();
}

void replaceBitsByBytes(VolumeArray& array)
{
  for (ArrayPiece& piece : array.pieces)
  {
    if (piece.array->GetDataType() == VTK_BIT)
    {
      const auto bytes = vtkSmartPointer<vtkUnsignedCharArray>::New();
      bytes->DeepCopy(piece.array);
      piece.array = bytes;
    }
  }
}

} // namespace vkern
