#include "SparseData/SparseInput.h"

#include "Grid/Parallel.h"
#include "SparseData/BlockMesh.h"
#include "SparseData/SparseVolume.h"
#include "core/Error.h"

#include <vtkAlgorithm.h>
#include <vtkCompositeDataSet.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationDataObjectMetaDataKey.h>
#include <vtkInformationExecutivePortKey.h>
#include <vtkInformationVector.h>
#include <vtkMatrix3x3.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnstructuredGrid.h>

namespace vkern
{
namespace
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

/// A bare vtkDataObject stands for an outline that is not known yet.
vtkInformationDataObjectKey* outlineKey()
{
  static auto* const key =
    new vtkInformationDataObjectMetaDataKey("BOXED_OUTLINE", "VolumeKernels");
  return key;
}

/// Boxes that are handed to a pipeline as data have no producer that could announce them.
bool startsWithBoxes(vtkAlgorithm* algorithm)
{
  while (algorithm->GetNumberOfInputPorts() > 0 && algorithm->GetNumberOfInputConnections(0) > 0)
  {
    algorithm = algorithm->GetInputAlgorithm();
  }
  return algorithm->IsA("vtkTrivialProducer") && volumeIn(algorithm->GetOutputDataObject(0));
}

} // namespace

void announceBoxes(vtkInformation* port, vtkDataObject* outline)
{
  port->Set(outlineKey(), outline ? outline : vtkNew<vtkDataObject>().Get());
}

bool isAnnounced(vtkInformation* port)
{
  return port->Has(outlineKey());
}

void forwardAnnouncement(vtkInformation* input, vtkInformationVector* outputs)
{
  for (int port = 0; port < outputs->GetNumberOfInformationObjects(); ++port)
  {
    outputs->GetInformationObject(port)->Set(
      outlineKey(), input && port == 0 ? input->Get(outlineKey()) : nullptr);
  }
}

vtkDataObject* boxedOutlineOf(vtkInformation* input)
{
  if (!vtkUnstructuredGrid::GetData(input))
  {
    return nullptr;
  }
  vtkExecutive* producer = vtkExecutive::PRODUCER()->GetExecutive(input);
  producer->UpdateInformation();
  vtkDataObject* outline = input->Get(outlineKey());
  const bool isUnknown = outline && outline->GetDataObjectType() == VTK_DATA_OBJECT;
  if (!isUnknown && !startsWithBoxes(producer->GetAlgorithm()))
  {
    return outline;
  }
  requestPiece(input, allRanks());
  producer->Update(vtkExecutive::PRODUCER()->GetPort(input));
  return volumeIn(vtkDataObject::GetData(input));
}

void describe(vtkDataObject* volume, vtkInformation* information)
{
  information->Set(Pipeline::WHOLE_EXTENT(), wholeExtentOf(volume), 6); // null removes the key
  if (auto* image = vtkImageData::SafeDownCast(volume))
  {
    information->Set(vtkDataObject::ORIGIN(), image->GetOrigin(), 3);
    information->Set(vtkDataObject::SPACING(), image->GetSpacing(), 3);
    information->Set(vtkDataObject::DIRECTION(), image->GetDirectionMatrix()->GetData(), 9);
  }
}

vtkSmartPointer<vtkDataObject> outlineDescribedBy(vtkInformation* port)
{
  auto outline = vtk::TakeSmartPointer(vtkDataObject::GetData(port)->NewInstance());
  if (const int* whole = port->Get(Pipeline::WHOLE_EXTENT()); whole && extentOf(outline))
  {
    setExtent(outline, boxOf(whole));
    outline->CopyInformationFromPipeline(port);
  }
  return extentOf(outline) && boxOf(extentOf(outline)).isEmpty() ? nullptr : outline;
}

bool hasExtent(vtkDataObject* volume, const int* described)
{
  const auto is = [&](const int* extent) { return std::equal(extent, extent + 6, described); };
  return !extentOf(volume) || (described && (is(wholeExtentOf(volume)) || is(extentOf(volume))));
}

vtkSmartPointer<vtkInformationVector> withData(vtkInformationVector* ports, vtkDataObject* data)
{
  vtkNew<vtkInformation> first;
  first->Set(vtkDataObject::DATA_OBJECT(), data);
  const auto copy = vtkSmartPointer<vtkInformationVector>::New();
  copy->Append(first);
  for (int port = 1; port < ports->GetNumberOfInformationObjects(); ++port)
  {
    copy->Append(ports->GetInformationObject(port));
  }
  return copy;
}

vtkSmartPointer<vtkInformationVector> unboxed(vtkInformationVector* connections)
{
  vtkDataObject* data = vtkDataObject::GetData(connections);
  if (vtkDataObject* volume = requireCurrentVolumeIn(data))
  {
    return withData(connections, volume);
  }
  if (looksLikeBoxes(data))
  {
    throw InputError("The input is boxes that another filter has cut, moved or copied, so they no "
                     "longer carry their sparse grid. Apply this filter before that one.");
  }
  return connections;
}

void exposeUnboxed(vtkDataObject* output)
{
  std::vector<vtkDataSet*> grids = vtkCompositeDataSet::GetDataSets(output);
  unshareSparseArrays(grids, Backend::Cpu);
  requireExpandable(grids);
}

} // namespace vkern
