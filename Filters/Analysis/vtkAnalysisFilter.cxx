#include "Analysis/vtkAnalysisFilter.h"

#include "Analysis/Analysis.h"
#include "Arrays/Table.h"
#include "Grid/Parallel.h"
#include "core/Error.h"
#include "reduce/Projection.h"

#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>

int vtkAnalysisFilter::RequestUpdateExtent(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  // A later filter may stream pieces.
  vkern::requestPiece(inputs[0]->GetInformationObject(0), this->GetRanks());
  return this->Superclass::RequestUpdateExtent(request, inputs, outputs);
}

void vtkAnalysisFilter::Run(vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  const bool onlyReads = vtkTable::SafeDownCast(output) != nullptr;
  const vkern::DistributedBlocks grids = onlyReads
    ? vkern::requireGrids(input, this->GetRanks())
    : vkern::copyVolume(input, output, this->GetRanks());
  if (grids.empty())
  {
    return;
  }
  vkern::Analysis analysis(
    this, onlyReads ? input : output, grids, this->GetUsableBackend(), this->GetMissingValues());
  try
  {
    this->Execute(analysis, output);
  }
  catch (const vkern::OverflowError& error)
  {
    throw vkern::InputError("For the array '" + analysis.array().name + "', " + error.what() +
      ". Convert the array to double with Calculator first.");
  }
}

vkern::reduce::Range vtkAnalysisFilter::GetValidRange() const
{
  if (!(this->Range[0] <= this->Range[1]))
  {
    throw vkern::InputError("Range is [" + vkern::toText(this->Range[0]) + ", " +
      vkern::toText(this->Range[1]) + "], but must be two numbers, the lower one first.");
  }
  return { this->Range[0], this->Range[1] };
}

void vtkAnalysisFilter::CheckResult(const vkern::Analysis& analysis) const
{
  if (this->ResultName.empty() || this->ResultName == vtkDataSetAttributes::GhostArrayName())
  {
    throw vkern::InputError("ResultName must not be empty, or the name of VTK's ghost array.");
  }
  const std::string reason = analysis.whyNoSpacing();
  if (this->Operation == INTEGRAL && !reason.empty())
  {
    throw vkern::InputError("Operation 'Integral' cannot run, because " + reason + ".");
  }
}
