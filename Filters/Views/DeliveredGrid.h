// Brings a grid unchanged to the process that renders it. ParaView sends data in VTK's legacy
// format, which loses the direction matrix of an image and digits of its origin.
#pragma once

#include <vtkSmartPointer.h>

class vtkDataObject;
class vtkDataSet;

namespace vkern
{

/// Returns an object of the same class for any image or rectilinear grid, and for null.
vtkSmartPointer<vtkDataObject> packForDelivery(vtkDataSet* grid);

/// Returns the grid, or null.
vtkSmartPointer<vtkDataSet> unpackDelivered(vtkDataObject* delivered);

} // namespace vkern
