/**
 * @class vtkSMImageOrBoxesDomain
 * @brief Accepts as input an image, a composite of images, or the boxes of a sparse grid.
 *
 * ParaView's own domains cannot tell boxes from other unstructured grids.
 */
#pragma once

#include "VolumeKernelsRemotingModule.h"

#include <vtkSMDomain.h>

class VOLUMEKERNELSREMOTING_EXPORT vtkSMImageOrBoxesDomain : public vtkSMDomain
{
public:
  static vtkSMImageOrBoxesDomain* New();
  vtkTypeMacro(vtkSMImageOrBoxesDomain, vtkSMDomain);

  int IsInDomain(vtkSMProperty* property) override;

protected:
  vtkSMImageOrBoxesDomain() = default;
  ~vtkSMImageOrBoxesDomain() override = default;
};
