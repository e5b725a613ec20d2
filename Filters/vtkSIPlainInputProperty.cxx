#include "vtkSIPlainInputProperty.h"

#include "Volume.h"
#include "vtkOnDemandArray.h"

#include <vtkAlgorithm.h>
#include <vtkCellData.h>
#include <vtkCommand.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataSet.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkWeakPointer.h>

namespace
{

void makePlain(vtkDataSetAttributes* attributes)
{
  for (int index = 0; index < attributes->GetNumberOfArrays(); ++index)
  {
    if (const auto plain = vkern::plainViewOf(attributes->GetArray(index)))
    {
      vkern::replaceArray(attributes, attributes->GetArray(index), plain);
    }
  }
}

/// Acts when the consumer starts. One that loops over time steps starts only once, so until it ends
/// this also acts whenever its producer has made another step.
class vtkPlainInputObserver : public vtkCommand
{
public:
  explicit vtkPlainInputObserver(vtkAlgorithm* consumer)
    : Consumer(consumer)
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
      makePlain(data->GetPointData());
      makePlain(data->GetCellData());
    }
  }

private:
  vtkWeakPointer<vtkAlgorithm> Consumer;
};

} // namespace

vtkStandardNewMacro(vtkSIPlainInputProperty);

bool vtkSIPlainInputProperty::ReadXMLAttributes(vtkSIProxy* proxy, vtkPVXMLElement* element)
{
  const bool isRead = this->Superclass::ReadXMLAttributes(proxy, element);
  if (auto* consumer = vtkAlgorithm::SafeDownCast(this->GetVTKObject()))
  {
    const auto observer = vtk::TakeSmartPointer(new vtkPlainInputObserver(consumer));
    consumer->AddObserver(vtkCommand::StartEvent, observer);
    consumer->AddObserver(vtkCommand::EndEvent, observer);
  }
  return isRead;
}
