#include "vtkVolumeKernelsFilter.h"

#include "Job.h"
#include "runtime/Error.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkStreamingDemandDrivenPipeline.h>

vtkVolumeKernelsFilter::vtkVolumeKernelsFilter()
  : PointArrays{ vkern::kAllArrays }
  , CellArrays{ vkern::kAllArrays }
{
}

void vtkVolumeKernelsFilter::AddPointArray(const char* name)
{
  this->PointArrays.emplace_back(name ? name : "");
  this->Modified();
}

void vtkVolumeKernelsFilter::ClearPointArrays()
{
  this->PointArrays.clear();
  this->Modified();
}

void vtkVolumeKernelsFilter::AddCellArray(const char* name)
{
  this->CellArrays.emplace_back(name ? name : "");
  this->Modified();
}

void vtkVolumeKernelsFilter::ClearCellArrays()
{
  this->CellArrays.clear();
  this->Modified();
}

int vtkVolumeKernelsFilter::RequestDataObject(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  return input &&
    SetOutputDataObject(input->GetDataObjectType(), outputs->GetInformationObject(0), true);
}

int vtkVolumeKernelsFilter::RequestUpdateExtent(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* /*outputs*/)
{
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  vtkInformation* input = inputs[0]->GetInformationObject(0);
  if (input->Has(Pipeline::WHOLE_EXTENT()))
  {
    input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
  }
  return 1;
}

int vtkVolumeKernelsFilter::RequestData(
  vtkInformation* /*request*/, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  std::string problem;
  try
  {
    this->Run(vtkDataObject::GetData(inputs[0]), outputs);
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

void vtkVolumeKernelsFilter::Run(vtkDataObject* input, vtkInformationVector* outputs)
{
  if (this->Backend < 0 || this->Backend > static_cast<int>(vkern::Backend::Cpu))
  {
    throw vkern::InputError("Backend must be 'Auto', 'GPU' or 'CPU'.");
  }
  const std::vector<vtkDataSet*> grids = vkern::copyVolume(input, vtkDataObject::GetData(outputs));
  vkern::Job job(grids, vkern::selectArrays(grids, this->PointArrays, this->CellArrays),
    static_cast<vkern::Backend>(this->Backend),
    [this](double share)
    {
      this->UpdateProgress(share);
      return !this->GetAbortExecute();
    });
  this->Execute(job, outputs);
}
