#include "Grid/Parallel.h"

#include <vtkInformation.h>
#include <vtkMultiProcessController.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <numeric>

namespace vkern
{
namespace
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

class ControllerTransport : public Transport
{
public:
  explicit ControllerTransport(vtkMultiProcessController* controller)
    : controller_(controller)
  {
  }

  int rank() const override { return controller_->GetLocalProcessId(); }
  int count() const override { return controller_->GetNumberOfProcesses(); }

  void gather(const void* own, void* all, const std::vector<Index>& byteCounts) const override
  {
    std::vector<vtkIdType> counts(byteCounts.begin(), byteCounts.end());
    std::vector<vtkIdType> offsets(counts.size());
    std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), vtkIdType{ 0 });
    if (offsets.back() + counts.back() > VTK_INT_MAX)
    {
      throw FailedElsewhere("The MPI ranks would have to tell each other more than 2 GiB.");
    }
    controller_->AllGatherV(static_cast<const char*>(own), static_cast<char*>(all), counts[rank()],
      counts.data(), offsets.data());
  }

  void send(int rank, const void* bytes, Index count) const override
  {
    controller_->Send(static_cast<const char*>(bytes), count, rank, kTag);
  }

  void receive(int rank, void* bytes, Index count) const override
  {
    controller_->Receive(static_cast<char*>(bytes), count, rank, kTag);
  }

private:
  static constexpr int kTag = 22091; // not one of ParaView's

  vtkMultiProcessController* controller_;
};

} // namespace

Ranks allRanks()
{
  vtkMultiProcessController* controller = vtkMultiProcessController::GetGlobalController();
  return controller ? Ranks(std::make_shared<ControllerTransport>(controller)) : Ranks();
}

Ranks ranksFor(vtkInformation* port)
{
  const Ranks all = allRanks();
  const bool isOwnPiece = port->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()) == all.count() &&
    port->Get(Pipeline::UPDATE_PIECE_NUMBER()) == all.rank();
  return isOwnPiece ? all : Ranks();
}

void requestPiece(vtkInformation* port, const Ranks& ranks)
{
  port->Set(Pipeline::UPDATE_PIECE_NUMBER(), ranks.rank());
  port->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), ranks.count());
}

} // namespace vkern
