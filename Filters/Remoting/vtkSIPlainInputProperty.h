/**
 * @class vtkSIPlainInputProperty
 * @brief An input property that keeps on-demand arrays from the algorithm of its proxy.
 *
 * Representations and many filters of composite datasets bring their own executive, and so escape
 * the default one of PlainInputPipeline.h. This property reaches them as their proxies are made.
 * It also tells Failure.h of every writer.
 */
#pragma once

#include "VolumeKernelsRemotingModule.h"

#include <vtkSIInputProperty.h>

class VOLUMEKERNELSREMOTING_EXPORT vtkSIPlainInputProperty : public vtkSIInputProperty
{
public:
  static vtkSIPlainInputProperty* New();
  vtkTypeMacro(vtkSIPlainInputProperty, vtkSIInputProperty);

  /// Makes this the class of the input properties of all proxies, in all sessions of the process.
  /// That includes the sessions and the plugins that come later.
  static void Install();

  vtkSIPlainInputProperty(const vtkSIPlainInputProperty&) = delete;
  void operator=(const vtkSIPlainInputProperty&) = delete;

protected:
  vtkSIPlainInputProperty() = default;
  ~vtkSIPlainInputProperty() override = default;

  bool ReadXMLAttributes(vtkSIProxy* proxy, vtkPVXMLElement* element) override;
};
