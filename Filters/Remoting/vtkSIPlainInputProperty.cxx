#include "Remoting/vtkSIPlainInputProperty.h"

#include "Core/Failure.h"
#include "Remoting/PlainInputPipeline.h"

#include <vtkAlgorithm.h>
#include <vtkCallbackCommand.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPVProxyDefinitionIterator.h>
#include <vtkPVSessionBase.h>
#include <vtkPVXMLElement.h>
#include <vtkProcessModule.h>
#include <vtkSIProxy.h>
#include <vtkSIProxyDefinitionManager.h>
#include <vtkSessionIterator.h>
#include <vtkSmartPointer.h>

#include <string_view>

namespace
{

// A session numbers its objects in order, but has no list of them.
constexpr vtkTypeUInt32 kLongestGapInIds = 1 << 16;

void claimInputProperties(vtkPVXMLElement* element)
{
  if (element->GetName() == std::string_view("InputProperty") && !element->GetAttribute("si_class"))
  {
    element->AddAttribute("si_class", "vtkSIPlainInputProperty");
  }
  for (unsigned index = 0; index < element->GetNumberOfNestedElements(); ++index)
  {
    claimInputProperties(element->GetNestedElement(index));
  }
}

void claimDefinitions(vtkObject* manager, unsigned long /*event*/, void* /*own*/, void* /*data*/)
{
  const auto definition =
    vtk::TakeSmartPointer(static_cast<vtkSIProxyDefinitionManager*>(manager)->NewIterator(
      vtkSIProxyDefinitionManager::CORE_DEFINITIONS));
  for (definition->InitTraversal(); !definition->IsDoneWithTraversal(); definition->GoToNextItem())
  {
    claimInputProperties(definition->GetProxyDefinition());
  }
}

void guardAlgorithmOf(vtkSIProxy* proxy)
{
  if (auto* algorithm = vtkAlgorithm::SafeDownCast(proxy->GetVTKObject()))
  {
    vkern::keepInputsPlain(algorithm);
    if (proxy->IsA("vtkSIWriterProxy"))
    {
      vkern::watchWriter(algorithm);
    }
  }
}

/// The user may give a filter that is older than the plugin a compressed input later.
void guardExistingProxies(vtkPVSessionBase* session)
{
  for (vtkTypeUInt32 id = 1, last = 0; id - last < kLongestGapInIds; ++id)
  {
    if (auto* proxy = vtkSIProxy::SafeDownCast(session->GetSIObject(id)))
    {
      guardAlgorithmOf(proxy);
      last = id;
    }
  }
}

void claimSession(vtkPVSessionBase* session)
{
  vtkSIProxyDefinitionManager* manager = session->GetProxyDefinitionManager();
  claimDefinitions(manager, 0, nullptr, nullptr);
  vtkNew<vtkCallbackCommand> observer;
  observer->SetCallback(claimDefinitions);
  // It comes first, because other observers make proxies from the new definitions.
  manager->AddObserver(vtkSIProxyDefinitionManager::ProxyDefinitionsUpdated, observer, 1);
}

} // namespace

vtkStandardNewMacro(vtkSIPlainInputProperty);

void vtkSIPlainInputProperty::Install()
{
  vtkProcessModule* process = vtkProcessModule::GetProcessModule();
  if (!process)
  {
    return;
  }
  const auto sessions = vtk::TakeSmartPointer(process->NewSessionIterator());
  for (sessions->InitTraversal(); !sessions->IsDoneWithTraversal(); sessions->GoToNextItem())
  {
    if (auto* session = vtkPVSessionBase::SafeDownCast(sessions->GetCurrentSession()))
    {
      claimSession(session);
      guardExistingProxies(session);
    }
  }
  vtkNew<vtkCallbackCommand> observer;
  observer->SetCallback(
    [](vtkObject* caller, unsigned long /*event*/, void* /*own*/, void* id)
    {
      if (auto* session = vtkPVSessionBase::SafeDownCast(
            static_cast<vtkProcessModule*>(caller)->GetSession(*static_cast<vtkIdType*>(id))))
      {
        claimSession(session);
      }
    });
  process->AddObserver(vtkCommand::ConnectionCreatedEvent, observer, 1);
}

bool vtkSIPlainInputProperty::ReadXMLAttributes(vtkSIProxy* proxy, vtkPVXMLElement* element)
{
  guardAlgorithmOf(proxy);
  return this->Superclass::ReadXMLAttributes(proxy, element);
}
