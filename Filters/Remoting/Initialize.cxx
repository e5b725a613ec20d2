#include "Remoting/Initialize.h"

#include "Arrays/DeviceCache.h"
#include "Remoting/PlainInputPipeline.h"
#include "Remoting/vtkSIPlainInputProperty.h"

#include <vtkProcessModule.h>

namespace vkern
{

void initializeInParaView()
{
  installPlainInputPipeline();
  vtkSIPlainInputProperty::Install();
  if (vtkProcessModule::GetProcessType() == vtkProcessModule::PROCESS_BATCH)
  {
    disableDeviceCache();
  }
}

} // namespace vkern
