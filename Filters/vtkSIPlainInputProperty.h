/**
 * @class vtkSIPlainInputProperty
 * @brief Has the algorithm of its proxy given plain arrays in place of on-demand ones.
 *
 * A few stock algorithms read only VTK's own array classes. Given any other they fail or, worse,
 * give wrong values without a word. The plugin's XML adds this valueless property to their proxies.
 * The attributes `only="byte_scalars"` and `except="volumes"` narrow it to active scalars of
 * unsigned char, and to datasets other than 3D grids.
 */
#pragma once

#include "VolumeKernelsFiltersModule.h"

#include <vtkSIProperty.h>

class VOLUMEKERNELSFILTERS_EXPORT vtkSIPlainInputProperty : public vtkSIProperty
{
public:
  static vtkSIPlainInputProperty* New();
  vtkTypeMacro(vtkSIPlainInputProperty, vtkSIProperty);

  vtkSIPlainInputProperty(const vtkSIPlainInputProperty&) = delete;
  void operator=(const vtkSIPlainInputProperty&) = delete;

protected:
  vtkSIPlainInputProperty() = default;
  ~vtkSIPlainInputProperty() override = default;

  bool ReadXMLAttributes(vtkSIProxy* proxy, vtkPVXMLElement* element) override;
};
