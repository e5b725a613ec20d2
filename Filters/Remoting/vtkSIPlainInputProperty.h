/**
 * @class vtkSIPlainInputProperty
 * @brief Keeps on-demand arrays from the algorithm of the proxy that has this input property.
 *
 * Representations and many filters of composite datasets bring their own executive, and so escape
 * the default executive of PlainInputPipeline.h. This property calls keepInputsPlain() for them
 * when their proxies are made. It also calls watchWriter() for every writer.
 */
#pragma once

#include "VolumeKernelsRemotingModule.h"

#include <vtkSIInputProperty.h>

class VOLUMEKERNELSREMOTING_EXPORT vtkSIPlainInputProperty : public vtkSIInputProperty
{
public:
  static vtkSIPlainInputProperty* New();
  vtkTypeMacro(vtkSIPlainInputProperty, vtkSIInputProperty);

  /// Gives this class to the input properties of all proxies, in all sessions of the process.
  /// Sessions that start later and plugins that load later get it too.
  static void Install();

protected:
  vtkSIPlainInputProperty() = default;
  ~vtkSIPlainInputProperty() override = default;

  bool ReadXMLAttributes(vtkSIProxy* proxy, vtkPVXMLElement* element) override;
};
