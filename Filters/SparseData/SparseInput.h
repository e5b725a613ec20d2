// The adapter that shows a filter the volume of boxes, in their place.
//
// VTK asks for an output's type and extent before it makes the input. So each producer of boxes
// announces an outline of their volume, in a metadata key that VTK copies downstream.
#pragma once

#include <vtkSmartPointer.h>

class vtkDataObject;
class vtkInformation;
class vtkInformationVector;

namespace vkern
{

/// Announces on an output port that its data will be boxes. `outline` has the type and geometry of
/// their volume and no arrays. It is null if only running the producer can tell.
void announceBoxes(vtkInformation* port, vtkDataObject* outline);

/// Returns whether boxes have been announced on a port.
bool isAnnounced(vtkInformation* port);

/// Gives the first output the announcement of `input`, which may be null, and the others none.
void forwardAnnouncement(vtkInformation* input, vtkInformationVector* outputs);

/// Returns the outline of the volume that an input's boxes will carry, or null for any other input.
/// Updates the input only if it is boxes whose producer cannot tell the outline without running.
vtkDataObject* boxedOutlineOf(vtkInformation* input);

/// Sets the whole extent, and an image's origin, spacing and direction.
void describe(vtkDataObject* volume, vtkInformation* information);

/// Returns an outline of the volume that a port will give, or null if the port has no extent for
/// it.
vtkSmartPointer<vtkDataObject> outlineDescribedBy(vtkInformation* port);

/// Returns whether `described`, which may be null, is the whole extent of the volume or its own.
bool hasExtent(vtkDataObject* volume, const int* described);

/// Returns a copy of `ports` whose first port has other data.
vtkSmartPointer<vtkInformationVector> withData(vtkInformationVector* ports, vtkDataObject* data);

/// Returns `connections` with the volume in the place of boxes. Throws InputError for boxes that
/// are not whole, or on which an array has been replaced.
vtkSmartPointer<vtkInformationVector> unboxed(vtkInformationVector* connections);

/// Prepares an output that was made from the volume of boxes for the stock filters downstream.
void exposeUnboxed(vtkDataObject* output);

} // namespace vkern
