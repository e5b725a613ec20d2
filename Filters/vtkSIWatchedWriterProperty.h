/**
 * @class vtkSIWatchedWriterProperty
 * @brief Makes the writer of its proxy known to Failure.h, which stops it after a failure upstream.
 *
 * The plugin's XML adds this property, which has no value, to the proxies of ParaView's writers.
 */
#pragma once

#include "VolumeKernelsFiltersModule.h"

#include <vtkSIProperty.h>

class VOLUMEKERNELSFILTERS_EXPORT vtkSIWatchedWriterProperty : public vtkSIProperty
{
public:
  static vtkSIWatchedWriterProperty* New();
  vtkTypeMacro(vtkSIWatchedWriterProperty, vtkSIProperty);

  vtkSIWatchedWriterProperty(const vtkSIWatchedWriterProperty&) = delete;
  void operator=(const vtkSIWatchedWriterProperty&) = delete;

protected:
  vtkSIWatchedWriterProperty() = default;
  ~vtkSIWatchedWriterProperty() override = default;

  bool ReadXMLAttributes(vtkSIProxy* proxy, vtkPVXMLElement* element) override;
};
