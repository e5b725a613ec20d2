#include "Core/Failure.h"

#include "core/Collections.h"

#include <vtkAlgorithm.h>
#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkWeakPointer.h>

namespace vkern
{
namespace
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

/// VTK has no public way to find who has made a request, or to end a loop over time steps.
struct Members : Pipeline
{
  static constexpr auto kDataRequest = &Members::DataRequest;
  static constexpr auto kIsLooping = &Members::ContinueExecuting;
};

/// Writers cannot be found by walking downstream, because an output's list of consumers keeps those
/// that have been deleted.
std::vector<vtkWeakPointer<vtkAlgorithm>>& watchedWriters()
{
  static std::vector<vtkWeakPointer<vtkAlgorithm>> writers;
  return writers;
}

/// Returns the executive of the writer that has made the request, or null.
Pipeline* writerBehind(vtkInformation* request)
{
  for (vtkAlgorithm* writer : watchedWriters())
  {
    auto* executive = Pipeline::SafeDownCast(writer ? writer->GetExecutive() : nullptr);
    if (executive && executive->*Members::kDataRequest == request)
    {
      return executive;
    }
  }
  return nullptr;
}

} // namespace

void watchWriter(vtkAlgorithm* writer)
{
  eraseIf(watchedWriters(), [&](vtkAlgorithm* other) { return !other || other == writer; });
  watchedWriters().emplace_back(writer);
}

bool isFromWriter(vtkInformation* request)
{
  return writerBehind(request) != nullptr;
}

int markAsFailed(vtkAlgorithm* algorithm, vtkInformation* request)
{
  algorithm->SetAbortOutput(true);
  Pipeline* writer = writerBehind(request);
  if (!writer || writer->GetAlgorithm()->IsA("vtkVolumeKernelsSeriesWriter"))
  {
    return 1;
  }
  // A writer in the midst of a series would otherwise ask for this step forever.
  writer->*Members::kIsLooping = 0;
  request->Remove(Pipeline::CONTINUE_EXECUTING());
  return 0;
}

} // namespace vkern
