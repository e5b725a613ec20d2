#include "Remoting/vtkSMImageOrBoxesDomain.h"

#include "Grid/Volume.h"

#include <vtkObjectFactory.h>
#include <vtkPVDataInformation.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMUncheckedPropertyHelper.h>

vtkStandardNewMacro(vtkSMImageOrBoxesDomain);

int vtkSMImageOrBoxesDomain::IsInDomain(vtkSMProperty* property)
{
  vtkSMUncheckedPropertyHelper input(property);
  auto* source = vtkSMSourceProxy::SafeDownCast(input.GetAsProxy());
  vtkPVDataInformation* data = source ? source->GetDataInformation(input.GetOutputPort()) : nullptr;
  const bool accepts = data &&
    (data->DataSetTypeIsA("vtkImageData") ||
      data->GetArrayInformation(vkern::kActiveVoxels, vtkDataObject::CELL));
  return accepts ? IN_DOMAIN : NOT_IN_DOMAIN;
}
