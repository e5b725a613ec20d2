#include "Views/vtkSMAdaptiveVolumeRepresentationProxy.h"

#include <vtkCamera.h>
#include <vtkClientServerStream.h>
#include <vtkCommand.h>
#include <vtkDataArray.h>
#include <vtkDataObject.h>
#include <vtkDataSetAttributes.h>
#include <vtkMatrix4x4.h>
#include <vtkObjectFactory.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataRepresentation.h>
#include <vtkPVDataSetAttributesInformation.h>
#include <vtkRenderWindow.h>
#include <vtkRenderWindowInteractor.h>
#include <vtkRenderer.h>
#include <vtkSMPVRepresentationProxy.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMSession.h>
#include <vtkSMSessionProxyManager.h>

#include <string_view>

namespace
{

constexpr const char* kAdaptiveVolume = "Adaptive Volume";
constexpr int kMillisecondsToRefinement = 100;

bool isOfType(vtkSMProxy* display, std::string_view type)
{
  const char* own = vtkSMPropertyHelper(display, "Representation").GetAsString();
  return own && own == type;
}

vtkPVDataInformation* inputOf(vtkSMProxy* display)
{
  const vtkSMPropertyHelper input(display, "Input");
  auto* producer = vtkSMSourceProxy::SafeDownCast(input.GetAsProxy());
  return producer ? producer->GetDataInformation(input.GetOutputPort()) : nullptr;
}

/// Tells whether the data is one image with three dimensions, whose arrays are not all plain.
bool isStoredVolume(vtkPVDataInformation* data)
{
  double bytes = 0;
  for (const int association : { vtkDataObject::POINT, vtkDataObject::CELL })
  {
    vtkPVDataSetAttributesInformation* arrays = data->GetAttributeInformation(association);
    for (int index = 0; index < arrays->GetNumberOfArrays(); ++index)
    {
      vtkPVArrayInformation* array = arrays->GetArrayInformation(index);
      bytes += static_cast<double>(array->GetNumberOfTuples()) * array->GetNumberOfComponents() *
        vtkDataArray::GetDataTypeSize(array->GetDataType());
    }
  }
  const int* extent = data->GetExtent();
  return data->DataSetTypeIsA("vtkImageData") && !data->IsCompositeDataSet() &&
    extent[0] < extent[1] && extent[2] < extent[3] && extent[4] < extent[5] &&
    1024.0 * static_cast<double>(data->GetMemorySize()) < bytes;
}

/// ParaView does this for its own volume representation, which it knows by name.
void colorByAnyArray(vtkSMPVRepresentationProxy* display)
{
  vtkPVDataInformation* data = inputOf(display);
  for (const int association : { vtkDataObject::POINT, vtkDataObject::CELL })
  {
    vtkPVDataSetAttributesInformation* arrays = data->GetAttributeInformation(association);
    vtkPVArrayInformation* array = arrays->GetAttributeInformation(vtkDataSetAttributes::SCALARS);
    for (int index = 0; !array && index < arrays->GetNumberOfArrays(); ++index)
    {
      vtkPVArrayInformation* next = arrays->GetArrayInformation(index);
      array = std::string_view(next->GetName()).rfind("vtk", 0) == 0 ? nullptr : next;
    }
    if (array && !display->GetUsingScalarColoring())
    {
      display->SetScalarColoring(array->GetName(), association);
      display->RescaleTransferFunctionToDataRange(/*extend=*/true, /*force=*/false);
    }
  }
}

} // namespace

vtkStandardNewMacro(vtkSMAdaptiveVolumeRepresentationProxy);

vtkSMAdaptiveVolumeRepresentationProxy::vtkSMAdaptiveVolumeRepresentationProxy() = default;
vtkSMAdaptiveVolumeRepresentationProxy::~vtkSMAdaptiveVolumeRepresentationProxy() = default;

void vtkSMAdaptiveVolumeRepresentationProxy::AddConsumer(vtkSMProperty* property, vtkSMProxy* proxy)
{
  using Self = vtkSMAdaptiveVolumeRepresentationProxy;
  this->Superclass::AddConsumer(property, proxy);
  auto* view = vtkSMRenderViewProxy::SafeDownCast(proxy);
  auto* display = vtkSMPVRepresentationProxy::SafeDownCast(this->GetParentProxy());
  if (!view || !display || this->View)
  {
    return;
  }
  // These observers hold weak pointers, and so may outlive this proxy.
  this->View = view;
  view->AddObserver(vtkCommand::StartEvent, this, &Self::OnRenderStart);
  display->AddObserver(vtkCommand::UpdatePropertyEvent, this, &Self::OnDisplayUpdated);
  // An outline shows too little, and what a display inherits from the filter's input would expand.
  if (vtkPVDataInformation* data = inputOf(display); data && isStoredVolume(data) &&
    !isOfType(display, "Slice") && !this->GetSessionProxyManager()->GetInLoadXMLState())
  {
    display->SetRepresentationType(kAdaptiveVolume);
  }
}

void vtkSMAdaptiveVolumeRepresentationProxy::UpdatePropertyInformationInternal(
  vtkSMProperty* /*property*/)
{
  if (!this->View)
  {
    return;
  }
  vtkClientServerStream stream;
  stream << vtkClientServerStream::Invoke << VTKOBJECT(this) << "GetShownFactor"
         << vtkClientServerStream::End;
  this->ExecuteStream(stream, false, vtkPVSession::DATA_SERVER_ROOT);
  int factor = 0;
  this->GetLastResult(vtkPVSession::DATA_SERVER_ROOT).GetArgument(0, 0, &factor);
  vtkSMPropertyHelper(this, "ShownFactor").Set(factor);
}

void vtkSMAdaptiveVolumeRepresentationProxy::OnDisplayUpdated(
  vtkObject* display, unsigned long /*event*/, void* property)
{
  auto* proxy = vtkSMPVRepresentationProxy::SafeDownCast(display);
  if (property && static_cast<const char*>(property) == std::string_view("Representation") &&
    isOfType(proxy, kAdaptiveVolume) && inputOf(proxy) &&
    !this->GetSessionProxyManager()->GetInLoadXMLState())
  {
    colorByAnyArray(proxy);
  }
}

void vtkSMAdaptiveVolumeRepresentationProxy::OnRenderStart(
  vtkObject* /*view*/, unsigned long /*event*/, void* isInteractive)
{
  auto* own = vtkPVDataRepresentation::SafeDownCast(this->GetClientSideObject());
  if (*static_cast<int*>(isInteractive) != 0 || !own->GetView() || !own->GetVisibility() ||
    this->DefersRefinement())
  {
    return;
  }
  // The clipping range is left out of account, since the view sets it anew for each render.
  const vtkMatrix4x4* toClip = this->View->GetActiveCamera()->GetCompositeProjectionTransformMatrix(
    this->View->GetRenderer()->GetTiledAspectRatio(), -1, 1);
  vtkClientServerStream stream;
  stream << vtkClientServerStream::Invoke << VTKOBJECT(this) << "SetCamera"
         << vtkClientServerStream::InsertArray(&toClip->Element[0][0], 16)
         << vtkClientServerStream::End;
  this->ExecuteStream(stream, false, vtkPVSession::DATA_SERVER);
  if (bool isStale = false;
    this->GetLastResult(vtkPVSession::DATA_SERVER_ROOT).GetArgument(0, 0, &isStale) && isStale)
  {
    stream.Reset();
    stream << vtkClientServerStream::Invoke << VTKOBJECT(this) << "MarkModified"
           << vtkClientServerStream::End;
    this->ExecuteStream(stream);
    this->MarkDirty(this);
  }
}

bool vtkSMAdaptiveVolumeRepresentationProxy::DefersRefinement()
{
  // Only Qt has an event loop that is sure to run, and a screenshot does not swap its buffers.
  vtkRenderWindowInteractor* interactor = this->View->GetInteractor();
  if (this->HasBeenRefined || !interactor || !interactor->IsA("QVTKInteractor") ||
    !this->View->GetRenderWindow()->GetSwapBuffers())
  {
    this->HasBeenRefined = true;
    return false;
  }
  if (this->Timer == 0)
  {
    interactor->AddObserver(
      vtkCommand::TimerEvent, this, &vtkSMAdaptiveVolumeRepresentationProxy::OnTimer);
    this->Timer = interactor->CreateOneShotTimer(kMillisecondsToRefinement);
  }
  return true;
}

void vtkSMAdaptiveVolumeRepresentationProxy::OnTimer(
  vtkObject* /*interactor*/, unsigned long /*event*/, void* timer)
{
  if (!timer || *static_cast<int*>(timer) != this->Timer || this->HasBeenRefined || !this->View)
  {
    return;
  }
  // Qt also handles timers while it shows the progress of other work.
  if (this->GetSession()->GetPendingProgress())
  {
    this->Timer = this->View->GetInteractor()->CreateOneShotTimer(kMillisecondsToRefinement);
    return;
  }
  this->HasBeenRefined = true;
  this->View->StillRender();
}
