#include "IO/Vkh5/Vkh5Outline.h"

#include "Grid/Blanking.h"
#include "Grid/Volume.h"
#include "IO/Vkh5/Vkh5Array.h"
#include "IO/Vkh5/Vkh5Root.h"
#include "IO/Vkh5/Vkh5Storing.h"
#include "core/Overlaps.h"

#include <vtkDataArraySelection.h>
#include <vtkDataObjectTypes.h>
#include <vtkImageData.h>

namespace vkern::vkh5
{
namespace
{

constexpr double kMaxPoints = 0x1p61;

} // namespace

int dataTypeOf(const h5::Node& node)
{
  const std::string name = node.text(trueKeyOf(node, "Type").c_str());
  for (const int type : { VTK_IMAGE_DATA, VTK_STRUCTURED_POINTS, VTK_UNIFORM_GRID,
         VTK_RECTILINEAR_GRID, VTK_STRUCTURED_GRID, VTK_MULTIBLOCK_DATA_SET,
         VTK_MULTIPIECE_DATA_SET, VTK_PARTITIONED_DATA_SET, VTK_PARTITIONED_DATA_SET_COLLECTION,
         VTK_OVERLAPPING_AMR, VTK_NON_OVERLAPPING_AMR })
  {
    if ("vtk" + name == vtkDataObjectTypes::GetClassNameFromTypeId(type))
    {
      return type;
    }
  }
  if (name == "HierarchicalBoxDataSet") // an older name, which ParaView 6.2 lacks
  {
    return VTK_OVERLAPPING_AMR;
  }
  if (name != kBoxesType)
  {
    node.refuse("has the unknown type '" + name + "'");
  }
  return VTK_UNSTRUCTURED_GRID;
}

vtkSmartPointer<vtkDataObject> outlineOf(const h5::Node& node)
{
  auto data = vtk::TakeSmartPointer(vtkDataObjectTypes::NewDataObject(dataTypeOf(node)));
  if (extentOf(data))
  {
    const Box points = boxOf(node.get<int>(trueKeyOf(node, "WholeExtent").c_str(), 6).data());
    if (*std::max_element(points.size.begin(), points.size.end()) > VTK_INT_MAX ||
      realProduct(points.size) > kMaxPoints)
    {
      node.refuse("has more than 2^31 points on an axis, or 2^61 in all");
    }
    setExtent(data, points);
  }
  if (auto* image = vtkImageData::SafeDownCast(data))
  {
    image->SetOrigin(node.get<double>(trueKeyOf(node, "Origin").c_str(), 3).data());
    image->SetSpacing(node.get<double>("Spacing", 3).data());
    image->SetDirectionMatrix(node.get<double>("Direction", 9).data());
  }
  return data;
}

void listArraysIn(const h5::Node& node, vtkDataArraySelection* const (&lists)[2], Walk& walk)
{
  for (int kind = 0; kind < 2; ++kind)
  {
    if (node.hasChild(kAttributeGroups[kind]))
    {
      const h5::Node group = node.child(kAttributeGroups[kind]);
      for (const std::string& link : arrayLinksIn(group))
      {
        if (const std::string name = nameOfArray(arrayIn(group, link));
          !name.empty() && !tellsBlanking(name))
        {
          lists[kind]->AddArray(name.c_str());
        }
      }
    }
  }
  const auto listIn = [&](unsigned /*number*/, const h5::Node& block)
  { listArraysIn(block, lists, walk); };
  if (node.hasChild("Blocks"))
  {
    walk.forEachIn(node.child("Blocks"), listIn);
  }
  if (node.hasChild("Levels"))
  {
    walk.forEachIn(node.child("Levels"),
      [&](unsigned /*level*/, const h5::Node& blocks) { walk.forEachIn(blocks, listIn); });
  }
}

} // namespace vkern::vkh5
