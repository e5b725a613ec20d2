#include "vtkVolumeKernelsFilter.h"

#include "runtime/Error.h"
#include "runtime/Pipeline.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkStreamingDemandDrivenPipeline.h>

void vtkVolumeKernelsFilter::AddFillValue(double value)
{
  this->FillValues.push_back(value);
  this->Modified();
}

void vtkVolumeKernelsFilter::ClearFillValues()
{
  this->FillValues.clear();
  this->Modified();
}

int vtkVolumeKernelsFilter::RequestDataObject(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  if (std::string(this->GetOutputPortInformation(0)->Get(vtkDataObject::DATA_TYPE_NAME())) !=
    "vtkDataObject")
  {
    return 1;
  }
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  return input &&
    SetOutputDataObject(input->GetDataObjectType(), outputs->GetInformationObject(0), true);
}

int vtkVolumeKernelsFilter::RequestUpdateExtent(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* /*outputs*/)
{
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  for (int port = 0; port < this->GetNumberOfInputPorts(); ++port)
  {
    vtkInformation* input = inputs[port]->GetInformationObject(0);
    if (input && input->Has(Pipeline::WHOLE_EXTENT()))
    {
      input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
    }
  }
  return 1;
}

int vtkVolumeKernelsFilter::RequestData(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  std::string problem;
  try
  {
    this->Run(inputs, outputs);
    return 1;
  }
  catch (const vkern::Aborted&)
  {
    problem.clear();
  }
  catch (const vkern::DeviceError& error)
  {
    problem = std::string("Backend 'GPU' cannot run: ") + error.what() +
      ". Set Backend to 'Auto' or 'CPU'.";
  }
  catch (const std::bad_alloc&)
  {
    problem = "There is not enough memory. Select fewer arrays or a smaller volume.";
  }
  catch (const std::exception& error)
  {
    problem = error.what();
  }
  for (int port = 0; port < this->GetNumberOfOutputPorts(); ++port)
  {
    vtkDataObject::GetData(outputs, port)->Initialize();
  }
  if (!problem.empty())
  {
    vtkErrorMacro(<< problem);
  }
  return 1; // after a failure, views would keep the old data even once the cause is mended
}

vkern::Backend vtkVolumeKernelsFilter::GetUsableBackend() const
{
  if (this->Backend < 0 || this->Backend > static_cast<int>(vkern::Backend::Cpu))
  {
    throw vkern::InputError("Backend must be 'Auto', 'GPU' or 'CPU'.");
  }
  const auto backend = static_cast<vkern::Backend>(this->Backend);
  if (backend == vkern::Backend::Gpu && !vkern::gpu::whyUnavailable().empty())
  {
    throw vkern::DeviceError(vkern::gpu::whyUnavailable());
  }
  return backend;
}

vkern::Progress vtkVolumeKernelsFilter::GetProgressReporter()
{
  return [this](double share)
  {
    this->UpdateProgress(share);
    return !this->GetAbortExecute();
  };
}
