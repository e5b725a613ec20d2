#include "SparseData/SparseInput.h"

#include "Grid/Parallel.h"
#include "SparseData/BlockMesh.h"
#include "SparseData/SparseVolume.h"
#include "core/Error.h"

#include <vtkAlgorithm.h>
#include <vtkCompositeDataSet.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortKey.h>
#include <vtkInformationVector.h>
#include <vtkMatrix3x3.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnstructuredGrid.h>

namespace vkern
{

vtkDataObject* volumeToCome(vtkInformation* input)
{
  if (!vtkUnstructuredGrid::GetData(input))
  {
    return nullptr;
  }
  requestPiece(input, allRanks());
  vtkExecutive::PRODUCER()->GetExecutive(input)->Update(vtkExecutive::PRODUCER()->GetPort(input));
  return volumeIn(vtkDataObject::GetData(input));
}

void describe(vtkDataObject* volume, vtkInformation* information)
{
  auto* wholeExtent = vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT();
  extentOf(volume) ? information->Set(wholeExtent, wholeExtentOf(volume), 6)
                   : information->Remove(wholeExtent);
  if (auto* image = vtkImageData::SafeDownCast(volume))
  {
    information->Set(vtkDataObject::ORIGIN(), image->GetOrigin(), 3);
    information->Set(vtkDataObject::SPACING(), image->GetSpacing(), 3);
    information->Set(vtkDataObject::DIRECTION(), image->GetDirectionMatrix()->GetData(), 9);
  }
}

bool isAsDescribed(vtkDataObject* volume, vtkInformation* information)
{
  const int* described = information->Get(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
  const int* extent = wholeExtentOf(volume);
  return !extent || (described && std::equal(extent, extent + 6, described));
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
    vtkSmartPointer<vtkInformationVector> copy = withData(connections, volume);
    describe(volume, copy->GetInformationObject(0));
    return copy;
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
