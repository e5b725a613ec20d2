/**
 * @class vtkSMAdaptiveVolumeRepresentationProxy
 * @brief Tells a vtkAdaptiveVolumeRepresentation where the camera rests, ahead of each still
 * render.
 *
 * Only the client knows the camera when the server does not render. This proxy is a subproxy of a
 * display, for which it also chooses the defaults.
 */
#pragma once

#include "VolumeKernelsViewsModule.h"

#include <vtkSMRepresentationProxy.h>
#include <vtkWeakPointer.h>

class vtkSMRenderViewProxy;

class VOLUMEKERNELSVIEWS_EXPORT vtkSMAdaptiveVolumeRepresentationProxy
  : public vtkSMRepresentationProxy
{
public:
  static vtkSMAdaptiveVolumeRepresentationProxy* New();
  vtkTypeMacro(vtkSMAdaptiveVolumeRepresentationProxy, vtkSMRepresentationProxy);

protected:
  vtkSMAdaptiveVolumeRepresentationProxy();
  ~vtkSMAdaptiveVolumeRepresentationProxy() override;

  void AddConsumer(vtkSMProperty* property, vtkSMProxy* proxy) override;

  /// Asks the server for ShownFactor. ParaView would ask the client's object, which has no data.
  void UpdatePropertyInformationInternal(vtkSMProperty* property) override;

private:
  void OnDisplayUpdated(vtkObject* display, unsigned long event, void* property);
  void OnRenderStart(vtkObject* view, unsigned long event, void* isInteractive);
  void OnTimer(vtkObject* interactor, unsigned long event, void* timer);

  /// Returns whether the refinement is left to a timer, so that the overview appears first.
  bool DefersRefinement();

  vtkWeakPointer<vtkSMRenderViewProxy> View;
  int Timer = 0;
  bool HasBeenRefined = false;
};
