#include "Core/vtkVolumeKernelsFilter.h"

#include "Arrays/ArraySelection.h"
#include "Arrays/MissingValues.h"
#include "Core/Execution.h"
#include "Core/Failure.h"
#include "Core/Repartition.h"
#include "Grid/HiddenGhosts.h"
#include "Grid/Parallel.h"
#include "SparseData/BlockMesh.h"
#include "SparseData/SparseInput.h"
#include "core/Error.h"

#include <vtkCommand.h>
#include <vtkErrorCode.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTable.h>
#include <vtkUnstructuredGrid.h>

using Pipeline = vtkStreamingDemandDrivenPipeline;

void vtkVolumeKernelsFilter::SetOutputTypes(std::vector<std::string> types)
{
  this->OutputTypes = std::move(types);
  this->SetNumberOfOutputPorts(static_cast<int>(this->OutputTypes.size()));
}

int vtkVolumeKernelsFilter::FillOutputPortInformation(int port, vtkInformation* information)
{
  information->Set(vtkDataObject::DATA_TYPE_NAME(), this->OutputTypes.at(port).c_str());
  return 1;
}

const int* vtkVolumeKernelsFilter::GetInputWholeExtent() const
{
  return this->InputWholeExtent.empty() ? nullptr : this->InputWholeExtent.data();
}

vtkDataObject* vtkVolumeKernelsFilter::GetBoxedOutline(vtkInformation* input) const
{
  return this->Boxes == BoxesAre::Volume && this->GivesAnyType() ? vkern::boxedOutlineOf(input)
                                                                 : nullptr;
}

bool vtkVolumeKernelsFilter::HasBoxes()
{
  return vkern::volumeIn(this->GetInputDataObject(0, 0)) != nullptr;
}

vtkTypeBool vtkVolumeKernelsFilter::ProcessRequest(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vkern::dropPlaceholders(this);
  if (request->Has(Pipeline::REQUEST_INFORMATION()))
  {
    vtkInformation* input = inputs[0]->GetInformationObject(0);
    vtkInformation* output = outputs->GetInformationObject(0);
    output->CopyEntry(input, vtkDataObject::DIRECTION()); // VTK copies the rest of the geometry
    vkern::forwardAnnouncement(this->Boxes == BoxesAre::Kept ? input : nullptr, outputs);
    if (vtkDataObject* outline = this->GetBoxedOutline(input))
    {
      vkern::describe(outline, output);
    }
    const int* whole = output->Get(Pipeline::WHOLE_EXTENT());
    this->InputWholeExtent.assign(whole, whole + (whole ? 6 : 0));
  }
  return this->Superclass::ProcessRequest(request, inputs, outputs);
}

int vtkVolumeKernelsFilter::RequestDataObject(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  if (!this->GivesAnyType())
  {
    return 1;
  }
  vtkDataObject* outline = this->GetBoxedOutline(inputs[0]->GetInformationObject(0));
  vtkDataObject* input = outline ? outline : vtkDataObject::GetData(inputs[0]);
  return input &&
    SetOutputDataObject(input->GetDataObjectType(), outputs->GetInformationObject(0), true);
}

int vtkVolumeKernelsFilter::RequestUpdateExtent(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* /*outputs*/)
{
  for (int port = 0; port < this->GetNumberOfInputPorts(); ++port)
  {
    if (vtkInformation* input = inputs[port]->GetInformationObject(0))
    {
      // Null removes the request, which a composite would hand on to the sources of its blocks.
      input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
    }
  }
  return 1;
}

bool vtkVolumeKernelsFilter::HasFailedOnThisInput()
{
  bool isUnchanged = this->Problem &&
    vtkDemandDrivenPipeline::SafeDownCast(this->GetExecutive())->GetPipelineMTime() < this->RanAt;
  for (int port = 0; isUnchanged && port < this->GetNumberOfInputPorts(); ++port)
  {
    isUnchanged = this->GetNumberOfInputConnections(port) == 0 ||
      this->GetInputDataObject(port, 0)->GetUpdateTime() < this->RanAt;
  }
  return isUnchanged;
}

int vtkVolumeKernelsFilter::RequestData(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  const vkern::BackendLog log;
  this->Missing = std::make_shared<vkern::MissingValues>(
    vkern::MissingValues{ { this->FillValues, this->AutoFill }, this->CarriedFills });
  const vkern::Ranks ranks = this->GetRanks();
  const bool hasFailedInput = this->GetAbortOutput();
  bool isRepeated = false; // VTK executes a failed filter again for each request
  const std::optional<std::string> problem = vkern::problemOf(
    [&]
    {
      constexpr unsigned kFailedInput = 1;
      constexpr unsigned kChanged = 2;
      const unsigned state = ranks.bitsOfAny(
        (hasFailedInput ? kFailedInput : 0) | (this->HasFailedOnThisInput() ? 0 : kChanged));
      isRepeated = state == 0;
      if (state != kChanged)
      {
        throw vkern::Aborted();
      }
      this->RunOnInputs(inputs, outputs);
    },
    ranks);
  for (int port = 0; port < this->GetNumberOfOutputPorts(); ++port)
  {
    // Views would show the rows of a table once for each rank.
    if (problem || (ranks.rank() > 0 && vtkTable::GetData(outputs, port)))
    {
      vtkDataObject::GetData(outputs, port)->Initialize();
    }
  }
  this->SkippedValues = problem ? "" : this->Missing->summary();
  this->RanOn = problem ? "" : log.summary(static_cast<vkern::Backend>(this->Backend));
  // SetErrorCode() would modify the filter.
  this->ErrorCode = problem ? vtkErrorCode::UnknownError : vtkErrorCode::NoError;
  this->Problem = isRepeated ? this->Problem : problem;
  const std::string error = this->Problem.value_or("");
  // An observer, such as vtkErrorCatcher, is told the error of each execution.
  const bool isNews =
    !isRepeated || vkern::isFromWriter(request) || this->HasObserver(vtkCommand::ErrorEvent);
  if (isRepeated && error.empty() && !ranks.areSeveral())
  {
    this->SetAbortExecute(1); // the panel then still shows the user's abort
  }
  else if (!error.empty() && isNews)
  {
    vtkErrorMacro(<< error);
  }
  const int result = problem ? vkern::markAsFailed(this, request) : 1;
  this->RanAt.Modified();
  return result;
}

void vtkVolumeKernelsFilter::RunOnInputs(
  vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  std::vector<vtkSmartPointer<vtkInformationVector>> owned(
    inputs, inputs + this->GetNumberOfInputPorts());
  for (vtkSmartPointer<vtkInformationVector>& input : owned)
  {
    vtkDataObject* data = vtkDataObject::GetData(input);
    const auto marked = vkern::withHiddenGhostsAsDuplicates(data, this->GetRanks());
    input = marked == data ? input : vkern::withData(input, marked);
    input = this->Boxes == BoxesAre::Mesh ? input : vkern::unboxed(input);
  }
  std::vector<vtkInformationVector*> volumes(owned.begin(), owned.end());
  vtkDataObject* volume = vtkDataObject::GetData(volumes[0]);
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  const bool isUnboxed = this->Boxes != BoxesAre::Mesh && this->HasBoxes();
  if (isUnboxed && this->Boxes == BoxesAre::Kept)
  {
    const auto result = vtk::TakeSmartPointer(volume->NewInstance());
    this->Run(volumes.data(), vkern::withData(outputs, result));
    vkern::fillBoxes(result, vtkUnstructuredGrid::SafeDownCast(output), this->GetUsableBackend(),
      this->GetRanks());
    return;
  }
  // Later filters would cut the result down to the extent that they were told.
  if (this->GivesAnyType() && vtkUnstructuredGrid::GetData(inputs[0]) &&
    (volume->GetDataObjectType() != output->GetDataObjectType() ||
      !vkern::hasExtent(volume, this->GetInputWholeExtent())))
  {
    vkern::requireGrids(volume, {}); // A stock filter may have made an ordinary mesh of the boxes.
    this->Modified();
    throw vkern::InputError(
      "The extent of the sparse grid changes with time, which a volume's cannot. "
      "Use the volume from To Sparse Blocks, or give Points To Sparse Blocks Bounds.");
  }
  this->Run(volumes.data(), outputs);
  if (isUnboxed)
  {
    vkern::exposeUnboxed(output);
  }
}

vkern::Backend vtkVolumeKernelsFilter::GetUsableBackend() const
{
  return vkern::usableBackend(this->Backend);
}

vkern::Ranks vtkVolumeKernelsFilter::GetRanks()
{
  return vkern::ranksFor(this->GetInputInformation());
}

void vtkVolumeKernelsFilter::Repartition(vtkDataObject* output)
{
  output->GetFieldData()->ShallowCopy(this->GetInputDataObject(0, 0)->GetFieldData());
  vkern::repartition(
    output, Pipeline::GetUpdateGhostLevel(this->GetOutputInformation(0)), this->GetRanks());
}

vkern::Progress vtkVolumeKernelsFilter::GetProgressReporter()
{
  return vkern::progressOf(this);
}
