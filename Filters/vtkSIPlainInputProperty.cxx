#include "vtkSIPlainInputProperty.h"

#include "Volume.h"
#include "vtkOnDemandArray.h"

#include <vtkAlgorithm.h>
#include <vtkCellData.h>
#include <vtkCommand.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataSet.h>
#include <vtkObjectFactory.h>
#include <vtkPVXMLElement.h>
#include <vtkPointData.h>
#include <vtkWeakPointer.h>

namespace
{

struct Scope
{
  bool OnlyByteScalars;
  bool ExceptVolumes;
};

bool isVolume(vtkDataSet* data)
{
  const vkern::Index3 size = vkern::extentOf(data) ? vkern::sizeOf(data, false) : vkern::Index3{};
  return *std::min_element(size.begin(), size.end()) > 1;
}

void makePlain(vtkDataSetAttributes* attributes, Scope scope)
{
  for (int index = 0; index < attributes->GetNumberOfArrays(); ++index)
  {
    vtkDataArray* array = attributes->GetArray(index);
    const bool isByteScalars =
      array && array == attributes->GetScalars() && array->GetDataType() == VTK_UNSIGNED_CHAR;
    if (const auto plain =
          isByteScalars || !scope.OnlyByteScalars ? vkern::plainViewOf(array) : nullptr)
    {
      attributes->AddArray(plain);
    }
  }
}

/// Acts when the consumer starts. One that loops over time steps starts only once, so until it ends
/// this also acts whenever its producer has made another step.
class vtkPlainInputObserver : public vtkCommand
{
public:
  vtkPlainInputObserver(vtkAlgorithm* consumer, Scope scope)
    : Consumer(consumer)
    , Affected(scope)
  {
  }

  void Execute(vtkObject* caller, unsigned long event, void* /*data*/) override
  {
    if (!this->Consumer || this->Consumer->GetNumberOfInputConnections(0) == 0)
    {
      return;
    }
    if (caller == this->Consumer)
    {
      vtkAlgorithm* producer = this->Consumer->GetInputAlgorithm();
      producer->RemoveObserver(this);
      if (event == EndEvent)
      {
        return;
      }
      producer->AddObserver(EndEvent, this);
    }
    for (vtkDataSet* data :
      vtkCompositeDataSet::GetDataSets(this->Consumer->GetInputDataObject(0, 0)))
    {
      if (!(this->Affected.ExceptVolumes && isVolume(data)))
      {
        makePlain(data->GetPointData(), this->Affected);
        makePlain(data->GetCellData(), this->Affected);
      }
    }
  }

private:
  vtkWeakPointer<vtkAlgorithm> Consumer;
  Scope Affected;
};

} // namespace

vtkStandardNewMacro(vtkSIPlainInputProperty);

bool vtkSIPlainInputProperty::ReadXMLAttributes(vtkSIProxy* proxy, vtkPVXMLElement* element)
{
  const bool isRead = this->Superclass::ReadXMLAttributes(proxy, element);
  if (auto* consumer = vtkAlgorithm::SafeDownCast(this->GetVTKObject()))
  {
    const Scope scope{ element->GetAttribute("only") != nullptr,
      element->GetAttribute("except") != nullptr };
    const auto observer = vtk::TakeSmartPointer(new vtkPlainInputObserver(consumer, scope));
    consumer->AddObserver(vtkCommand::StartEvent, observer);
    consumer->AddObserver(vtkCommand::EndEvent, observer);
  }
  return isRead;
}
