#include "vtkSIWatchedWriterProperty.h"

#include "Failure.h"

#include <vtkAlgorithm.h>
#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSIWatchedWriterProperty);

bool vtkSIWatchedWriterProperty::ReadXMLAttributes(vtkSIProxy* proxy, vtkPVXMLElement* element)
{
  const bool isRead = this->Superclass::ReadXMLAttributes(proxy, element);
  if (auto* writer = vtkAlgorithm::SafeDownCast(this->GetVTKObject()))
  {
    vkern::watchWriter(writer);
  }
  return isRead;
}
