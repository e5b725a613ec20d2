#include "Remoting/vtkVolumeKernelsSeriesWriter.h"

#include "Grid/Blanking.h"
#include "IO/Vkh5/vtkVKH5Writer.h"

#include <vtkDataArraySelection.h>
#include <vtkDataSetAttributes.h>
#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPassSelectedArrays.h>
#include <vtkStreamingDemandDrivenPipeline.h>

vtkStandardNewMacro(vtkVolumeKernelsSeriesWriter);

int vtkVolumeKernelsSeriesWriter::Write()
{
  this->ErrorCode = vtkErrorCode::NoError;
  // ParaView puts this filter in front of a writer, for ChooseArraysToWrite.
  if (auto* choice = vtkPassSelectedArrays::SafeDownCast(
        this->GetNumberOfInputConnections(0) > 0 ? this->GetInputAlgorithm() : nullptr))
  {
    choice->GetPointDataArraySelection()->EnableArray(vkern::kValidPointMask);
    choice->GetPointDataArraySelection()->EnableArray(vtkDataSetAttributes::GhostArrayName());
    choice->GetCellDataArraySelection()->EnableArray(vtkDataSetAttributes::GhostArrayName());
  }
  auto* writer = vtkVKH5Writer::SafeDownCast(this->GetWriter());
  if (!this->InOneFile || !writer || !this->GetFileName())
  {
    return this->Superclass::Write();
  }
  const int writesFileSeries = this->GetWriteAllTimeSteps();
  this->SetWriteAllTimeSteps(1);
  writer->BeginSeries(this->GetFileName());
  this->HasWrittenLastStep = false;
  const int result = this->Superclass::Write();
  writer->EndSeries(this->HasWrittenLastStep && this->ErrorCode == vtkErrorCode::NoError);
  this->ErrorCode =
    this->ErrorCode == vtkErrorCode::NoError ? writer->GetErrorCode() : this->ErrorCode;
  this->SetWriteAllTimeSteps(writesFileSeries);
  return result;
}

int vtkVolumeKernelsSeriesWriter::RequestData(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  // The writer is given a copy of the data, without the pipeline's mark.
  if (auto* writer = vtkVolumeKernelsWriter::SafeDownCast(this->GetWriter()))
  {
    writer->SetInputHasFailed(inputs[0]->GetInformationObject(0)->Get(ABORTED()) != 0);
  }
  const int result = this->Superclass::RequestData(request, inputs, outputs);
  this->HasWrittenLastStep =
    result != 0 && !request->Has(vtkStreamingDemandDrivenPipeline::CONTINUE_EXECUTING());
  if (this->GetWriter() && this->ErrorCode == vtkErrorCode::NoError) // The first failure counts.
  {
    this->ErrorCode = this->GetWriter()->GetErrorCode();
  }
  return result;
}
