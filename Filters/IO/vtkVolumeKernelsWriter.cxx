#include "IO/vtkVolumeKernelsWriter.h"

#include "Arrays/ArraySelection.h"
#include "Core/Execution.h"
#include "Grid/HiddenGhosts.h"
#include "Grid/Parallel.h"
#include "IO/AtomicFile.h"
#include "SparseData/BlockMesh.h"
#include "core/Error.h"

#include <vtkDataObject.h>
#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkStreamingDemandDrivenPipeline.h>

int vtkVolumeKernelsWriter::FillInputPortInformation(int /*port*/, vtkInformation* information)
{
  information->Set(INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  return 1;
}

vtkTypeBool vtkVolumeKernelsWriter::ProcessRequest(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vkern::dropPlaceholders(this);
  if (request->Has(vtkStreamingDemandDrivenPipeline::REQUEST_UPDATE_EXTENT()))
  {
    vkern::requestPiece(inputs[0]->GetInformationObject(0), vkern::allRanks());
  }
  return this->Superclass::ProcessRequest(request, inputs, outputs);
}

void vtkVolumeKernelsWriter::WriteData()
{
  this->Try(
    [&]
    {
      const vkern::Ranks ranks = vkern::allRanks();
      if (this->InputHasFailed || this->GetAbortOutput())
      {
        throw vkern::InputError("a filter or reader before the writer has failed, or was aborted");
      }
      const auto data = vkern::withHiddenGhostsAsDuplicates(this->GetInput(), ranks);
      // One of ParaView's own filters gives no other sign that it has failed.
      if (!ranks.any(
            data->GetNumberOfElements(vtkDataObject::POINT) > 0 || vkern::volumeIn(data)) &&
        std::filesystem::exists(this->GetTarget()))
      {
        throw vkern::InputError("the input is empty, and would replace an earlier file. Mend the "
                                "pipeline, or delete the file first");
      }
      this->Save(data);
    });
}

void vtkVolumeKernelsWriter::Save(vtkDataObject* data)
{
  const vkern::Ranks ranks = vkern::allRanks();
  std::optional<vkern::AtomicFile> atomicFile;
  const std::string path = ranks.rank() == 0 ? atomicFile.emplace(this->GetTarget()).path() : "";
  this->WriteTo(ranks.allGather(path).front(), data);
  ranks.barrier();
  if (atomicFile)
  {
    atomicFile->publish();
  }
}

void vtkVolumeKernelsWriter::Try(const std::function<void()>& job)
{
  const std::optional<std::string> problem = vkern::problemOf(job, vkern::allRanks());
  this->SetErrorCode(problem ? vtkErrorCode::UnknownError : vtkErrorCode::NoError);
  if (problem && !problem->empty())
  {
    vtkErrorMacro(<< "Cannot write '" << this->GetTarget() << "': " << *problem
                  << (problem->back() == '.' ? "" : "."));
  }
}
