// Shows a filter the volume that boxes carry, in their place.
#pragma once

#include <vtkSmartPointer.h>

#include <vector>

class vtkDataObject;
class vtkInformation;
class vtkInformationVector;

namespace vkern
{

/// The volume that an input will carry, or null. A mesh is made now, because VTK asks for an
/// output's type and extent before it makes the input.
vtkDataObject* volumeToCome(vtkInformation* input);

/// Sets the whole extent, and an image's origin, spacing and direction.
void describe(vtkDataObject* volume, vtkInformation* information);

/// Whether the whole extent that describe() set is still the volume's.
bool isAsDescribed(vtkDataObject* volume, vtkInformation* information);

/// A copy of `ports` whose first has other data.
vtkSmartPointer<vtkInformationVector> withData(vtkInformationVector* ports, vtkDataObject* data);

/// `connections`, with the volume in the place of boxes. Throws InputError for boxes that are not
/// whole, or on which an array has been replaced.
vtkSmartPointer<vtkInformationVector> unboxed(vtkInformationVector* connections);

/// For an output made from the volume of boxes, whose sparse arrays stock filters will now meet.
void exposeUnboxed(vtkDataObject* output);

} // namespace vkern
