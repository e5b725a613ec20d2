#include "Remoting/PlainInputs.h"

#include "Arrays/vtkOnDemandArray.h"

#include <vtkAlgorithm.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkLogger.h>
#include <vtkPointSet.h>
#include <vtkSMPTools.h>

#include <mutex>
#include <utility>

namespace vkern
{
namespace
{

/// VTK's own ways to replace an array go by its name and modify the dataset, which would make a
/// simulation's whole pipeline run again.
struct ArraySlots : vtkFieldData
{
  static void replace(vtkFieldData* arrays, int index, vtkAbstractArray* array)
  {
    array->Register(arrays);
    std::exchange((arrays->*&ArraySlots::Data)[index], array)->UnRegister(arrays);
  }
};

/// SetPoints() would modify the dataset too.
struct PointsSlot : vtkPointSet
{
  static void replace(vtkPointSet* grid, vtkPoints* points)
  {
    points->Register(grid);
    std::exchange(grid->*&PointsSlot::Points, points)->UnRegister(grid);
  }
};

} // namespace

PlainInputs::PlainInputs(vtkAlgorithm* algorithm)
  : algorithm_(algorithm)
{
}

PlainInputs::~PlainInputs()
{
  for (const auto& [connection, data] : inputs_)
  {
    connection->Set(vtkDataObject::DATA_OBJECT(), data);
  }
  // In a parallel loop, an algorithm on another thread may still be reading the same input.
  if ((arrays_.empty() && points_.empty()) || vtkSMPTools::IsParallelScope())
  {
    return;
  }
  for (const auto& [grid, onDemand, plain] : points_)
  {
    if (grid->GetPoints() == plain)
    {
      PointsSlot::replace(grid, onDemand);
    }
  }
  for (const auto& [arrays, index, onDemand, plain] : arrays_)
  {
    if (arrays->GetAbstractArray(index) == plain) // The producer may have run again since.
    {
      ArraySlots::replace(arrays, index, onDemand);
    }
  }
}

bool PlainInputs::replaceIn(vtkInformationVector** inputs)
{
  access_ = existOnDemandArrays() ? arrayAccessOf(algorithm_) : ArrayAccess::Any;
  if (access_ == ArrayAccess::Any)
  {
    return true;
  }
  static std::recursive_mutex mutex;
  const std::scoped_lock lock(mutex);
  // An algorithm that loops over time must not keep the arrays of all its steps alive.
  const auto isGone = [](const ReplacedArray& array)
  {
    return array.arrays->GetReferenceCount() == 1 ||
      array.arrays->GetAbstractArray(array.index) != array.plain;
  };
  eraseIf(arrays_, isGone);
  eraseIf(points_, [](const ReplacedPoints& points)
    { return points.grid->GetReferenceCount() == 1 || points.grid->GetPoints() != points.plain; });

  bool isWhole = true;
  for (int port = 0; port < algorithm_->GetNumberOfInputPorts(); ++port)
  {
    for (int index = 0; index < inputs[port]->GetNumberOfInformationObjects(); ++index)
    {
      vtkInformation* connection = inputs[port]->GetInformationObject(index);
      vtkDataObject* data = vtkDataObject::GetData(connection);
      if (data && !replaceIn(data))
      {
        inputs_.push_back({ connection, data });
        connection->Set(vtkDataObject::DATA_OBJECT(), vtk::TakeSmartPointer(data->NewInstance()));
        isWhole = false;
      }
    }
  }
  return isWhole;
}

bool PlainInputs::replaceIn(vtkDataObject* data)
{
  std::vector<vtkDataObject*> blocks = vtkCompositeDataSet::GetDataSets<vtkDataObject>(data);
  if (vtkCompositeDataSet::SafeDownCast(data))
  {
    blocks.push_back(data);
  }
  for (vtkDataObject* block : blocks)
  {
    if (auto* grid = vtkPointSet::SafeDownCast(block); grid && !replacePointsOf(grid))
    {
      return false;
    }
    for (const int kind :
      { vtkDataObject::POINT, vtkDataObject::CELL, vtkDataObject::FIELD, vtkDataObject::ROW })
    {
      vtkFieldData* arrays = block->GetAttributesAsFieldData(kind);
      if (arrays && !replaceIn(arrays))
      {
        return false;
      }
    }
  }
  return true;
}

bool PlainInputs::replaceIn(vtkFieldData* arrays)
{
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index)
  {
    vtkDataArray* array = arrays->GetArray(index);
    if (!isOnDemand(array))
    {
      continue;
    }
    if (readsCorrectly(access_, array))
    {
      if (access_ == ArrayAccess::TakesPointer && !reserveExpanded(array))
      {
        return false;
      }
      continue;
    }
    vtkLogF(1, "%s gets the array '%s' expanded", algorithm_->GetClassName(),
      array->GetName() ? array->GetName() : "");
    const vtkSmartPointer<vtkDataArray> plain = plainViewOf(array);
    if (!plain)
    {
      return false;
    }
    arrays_.push_back({ arrays, index, array, plain });
    ArraySlots::replace(arrays, index, plain);
  }
  return true;
}

/// The lists of ArrayAccess say nothing about points, which VTK often takes for a plain array.
bool PlainInputs::replacePointsOf(vtkPointSet* grid)
{
  vtkPoints* onDemand = grid->GetPoints();
  if (!onDemand || !isOnDemand(onDemand->GetData()))
  {
    return true;
  }
  const vtkSmartPointer<vtkDataArray> view = plainViewOf(onDemand->GetData());
  if (!view)
  {
    return false;
  }
  vtkNew<vtkPoints> plain;
  plain->SetData(view);
  points_.push_back({ grid, onDemand, plain.Get() });
  PointsSlot::replace(grid, plain);
  return true;
}

} // namespace vkern
