#include "Grid/DistributedBlocks.h"

#include "Grid/FillValues.h"
#include "Grid/SharedFacePoints.h"
#include "Grid/Volume.h"

#include <vtkCompositeDataIterator.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataObjectTypes.h>
#include <vtkDataSetAttributes.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationIntegerKey.h>
#include <vtkMatrix3x3.h>
#include <vtkRectilinearGrid.h>

namespace vkern
{
namespace
{

vtkInformationIntegerKey* rankKey()
{
  static auto* const key = new vtkInformationIntegerKey("RANK", "VolumeKernels");
  return key;
}

struct ArrayOutline
{
  std::string name;
  int type = 0;
  std::vector<std::string> componentNames;
  unsigned roles = 0;
  Fills fills{};

  auto fields() { return std::tie(name, type, componentNames, roles, fills); }
};

/// What other ranks learn of a block.
struct Outline
{
  unsigned leaf = 0;
  int type = VTK_POLY_DATA;
  Box points;

  /// An image's origin, spacing and direction, or a rectilinear grid's coordinates.
  std::vector<std::vector<double>> geometry;
  std::vector<std::vector<ArrayOutline>> arrays; // of the points and of the cells

  auto fields() { return std::tie(leaf, type, points, geometry, arrays); }
};

std::vector<ArrayOutline> outlinesOf(vtkDataSetAttributes* attributes)
{
  std::vector<ArrayOutline> outlines;
  for (vtkAbstractArray* array : arraysIn(attributes))
  {
    if (!array->GetName())
    {
      continue;
    }
    ArrayOutline& outline =
      outlines.emplace_back(ArrayOutline{ array->GetName(), array->GetDataType(), {} });
    outline.fills = fillValuesOf(array);
    for (int component = 0; component < array->GetNumberOfComponents(); ++component)
    {
      const char* name = array->GetComponentName(component);
      outline.componentNames.emplace_back(name ? name : "");
    }
    for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
    {
      outline.roles |= unsigned{ attributes->GetAbstractAttribute(role) == array } << role;
    }
  }
  return outlines;
}

Outline outlineOf(vtkDataSet* block, unsigned leaf)
{
  Outline outline{ leaf, VTK_POLY_DATA, {}, {},
    { outlinesOf(attributesOf(block, false)), outlinesOf(attributesOf(block, true)) } };
  if (extentOf(block))
  {
    outline.type = block->GetDataObjectType();
    outline.points = boxOf(extentOf(block));
  }
  if (auto* image = vtkImageData::SafeDownCast(block))
  {
    const double* direction = image->GetDirectionMatrix()->GetData();
    outline.geometry = { { image->GetOrigin(), image->GetOrigin() + 3 },
      { image->GetSpacing(), image->GetSpacing() + 3 }, { direction, direction + 9 } };
  }
  for (int axis = 0; axis < 3 && vtkRectilinearGrid::SafeDownCast(block); ++axis)
  {
    std::vector<double>& coordinates = outline.geometry.emplace_back();
    for (Index3 at = outline.points.origin; at[axis] < outline.points.end(axis); ++at[axis])
    {
      coordinates.push_back(pointOf(block, at)[axis]);
    }
  }
  return outline;
}

void addStandIns(
  const std::vector<ArrayOutline>& outlines, int rank, vtkDataSetAttributes* attributes)
{
  for (const auto& [name, type, componentNames, roles, fills] : outlines)
  {
    const auto array = vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(type));
    array->SetName(name.c_str());
    array->SetNumberOfComponents(static_cast<int>(componentNames.size()));
    for (int component = 0; component < array->GetNumberOfComponents(); ++component)
    {
      if (!componentNames[component].empty())
      {
        array->SetComponentName(component, componentNames[component].c_str());
      }
    }
    array->GetInformation()->Set(rankKey(), rank);
    setFillValues(array, fills);
    const int place = attributes->AddArray(array);
    for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
    {
      if (roles >> role & 1)
      {
        attributes->SetActiveAttribute(place, role);
      }
    }
  }
}

vtkSmartPointer<vtkDataSet> standInFor(const Outline& outline, int rank)
{
  auto block = vtk::TakeSmartPointer(
    vtkDataSet::SafeDownCast(vtkDataObjectTypes::NewDataObject(outline.type)));
  block->GetInformation()->Set(rankKey(), rank);
  if (extentOf(block))
  {
    setExtent(block, outline.points);
  }
  if (auto* image = vtkImageData::SafeDownCast(block))
  {
    image->SetOrigin(outline.geometry[0].data());
    image->SetSpacing(outline.geometry[1].data());
    image->SetDirectionMatrix(outline.geometry[2].data());
  }
  if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(block))
  {
    vtkNew<vtkDoubleArray> axes[3];
    for (int axis = 0; axis < 3; ++axis)
    {
      const std::vector<double>& coordinates = outline.geometry[axis];
      std::copy(coordinates.begin(), coordinates.end(),
        axes[axis]->WritePointer(0, outline.points.size[axis]));
    }
    rectilinear->SetXCoordinates(axes[0]);
    rectilinear->SetYCoordinates(axes[1]);
    rectilinear->SetZCoordinates(axes[2]);
  }
  addStandIns(outline.arrays[0], rank, attributesOf(block, false));
  addStandIns(outline.arrays[1], rank, attributesOf(block, true));
  return block;
}

} // namespace

DistributedBlocks::DistributedBlocks(
  vtkDataObject* data, const std::function<bool(vtkDataSet*)>& wanted, const Ranks& ranks)
  : ranks_(ranks)
  , areOneGrid_(!vtkCompositeDataSet::SafeDownCast(data))
{
  std::vector<std::pair<vtkDataSet*, Note>> all;
  std::vector<Outline> outlines;
  const auto take = [&](vtkDataObject* leaf, unsigned number)
  {
    if (auto* block = vtkDataSet::SafeDownCast(leaf); block && wanted(block))
    {
      all.emplace_back(block, Note{ nullptr, number, ranks.rank() });
      outlines.push_back(ranks.areSeveral() ? outlineOf(block, number) : Outline());
    }
  };
  if (auto* composite = vtkCompositeDataSet::SafeDownCast(data))
  {
    const auto leaf = vtk::TakeSmartPointer(composite->NewIterator());
    for (leaf->InitTraversal(); !leaf->IsDoneWithTraversal(); leaf->GoToNextItem())
    {
      take(leaf->GetCurrentDataObject(), leaf->GetCurrentFlatIndex());
    }
  }
  take(data, 0);

  const std::vector<std::vector<Outline>> ofRanks = ranks.allGather(outlines);
  for (int rank = 0; rank < ranks.count(); ++rank)
  {
    for (std::size_t index = 0; rank != ranks.rank() && index < ofRanks[rank].size(); ++index)
    {
      const vtkSmartPointer<vtkDataSet> standIn = standInFor(ofRanks[rank][index], rank);
      all.emplace_back(standIn, Note{ standIn, ofRanks[rank][index].leaf, rank });
    }
  }
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b)
    { return std::pair(a.second.leaf, a.second.rank) < std::pair(b.second.leaf, b.second.rank); });
  append(*this, mapped(all, [](const auto& entry) { return entry.first; }));
  notes_ = mapped(all, [](const auto& entry) { return entry.second; });
}

DistributedBlocks DistributedBlocks::where(const std::function<bool(vtkDataSet*)>& holds) const
{
  return only(
    indicesWhere(size(), [&](std::size_t index) { return holds(at(index)); }), areOneGrid_);
}

std::vector<DistributedBlocks> DistributedBlocks::byLeaf() const
{
  std::map<unsigned, std::vector<std::size_t>> indices;
  for (std::size_t index = 0; index < size(); ++index)
  {
    indices[notes_[index].leaf].push_back(index);
  }
  return mapped(indices, [&](const auto& ofLeaf) { return only(ofLeaf.second, true); });
}

std::vector<vtkDataSet*> DistributedBlocks::here() const
{
  return filtered(*this, [](vtkDataSet* grid) { return rankOf(grid) == kHere; });
}

DistributedBlocks DistributedBlocks::only(
  const std::vector<std::size_t>& indices, bool areOneGrid) const
{
  DistributedBlocks chosen;
  chosen.ranks_ = ranks_;
  chosen.areOneGrid_ = areOneGrid;
  append(chosen, mapped(indices, [&](std::size_t index) { return at(index); }));
  chosen.notes_ = mapped(indices, [&](std::size_t index) { return notes_[index]; });
  return chosen;
}

int rankOf(vtkDataSet* grid)
{
  return grid->GetInformation()->Has(rankKey()) ? grid->GetInformation()->Get(rankKey()) : kHere;
}

int rankOf(vtkAbstractArray* array)
{
  const bool isMarked = array->HasInformation() && array->GetInformation()->Has(rankKey());
  return isMarked ? array->GetInformation()->Get(rankKey()) : kHere;
}

void markAsHere(vtkAbstractArray* array)
{
  array->GetInformation()->Remove(rankKey());
}

} // namespace vkern
