#include "exec/Backend.h"

#include "core/Error.h"
#include "exec/Gpu.h"
#include "exec/TileLoop.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace vkern
{
namespace
{

// Measured on an H100 with PCIe 5 and 16 Xeon cores.
constexpr double kStartSeconds = 0.4;
constexpr double kJobSeconds = 0.25e-3;
constexpr double kStepSeconds = 60e-6;
constexpr double kStagedBytesPerCoreSecond = 1.5e9;
constexpr double kLinkBytesPerSecond = 25e9;

double secondsSavedByGpu(const Workload& workload)
{
  const auto bytes = static_cast<double>(workload.bytes);
  const double cores = threadCount();
  const auto steps = static_cast<double>(workload.furtherSteps);
  const double tiles = std::max(bytes / static_cast<double>(tileBytesFor(Backend::Cpu)), steps + 1);
  const double onCpu = bytes / (std::min(cores, tiles) * workload.bytesPerCoreSecond);
  const double onGpu = bytes / std::min(cores * kStagedBytesPerCoreSecond, kLinkBytesPerSecond);
  return onCpu - onGpu - kJobSeconds - steps * kStepSeconds;
}

/// Starting the GPU is put off until it would have paid for itself. A single small job never waits
/// for it, and a long series of jobs loses at most one more start-up.
bool isWorthStarting(double secondsSaved)
{
  static std::mutex mutex;
  static double secondsForgone = 0;
  const std::scoped_lock lock(mutex);
  secondsForgone += secondsSaved;
  return secondsForgone > kStartSeconds;
}

bool prefersGpu(const Workload& workload)
{
  const double saved = secondsSavedByGpu(workload);
  const bool isFaster =
    workload.space == Space::Device || (saved > 0 && (gpu::isStarted() || isWorthStarting(saved)));
  return isFaster && gpu::whyUnavailable().empty();
}

thread_local BackendLog* currentLog = nullptr;

} // namespace

void Workload::include(const Workload& other)
{
  if (bytes == 0 || other.bytes == 0)
  {
    *this = bytes == 0 ? other : *this;
    return;
  }
  const double coreSeconds = static_cast<double>(bytes) / bytesPerCoreSecond +
    static_cast<double>(other.bytes) / other.bytesPerCoreSecond;
  bytes += other.bytes;
  bytesPerCoreSecond = static_cast<double>(bytes) / coreSeconds;
  space = std::max(space, other.space);
  furtherSteps += other.furtherSteps + 1;
}

const char* nameOf(Backend backend)
{
  switch (backend)
  {
    case Backend::Gpu:
      return "GPU";
    case Backend::Cpu:
      return "CPU";
    case Backend::Auto:
      break;
  }
  return "GPU and CPU";
}

Backend runOn(Backend requested, const Workload& workload, const std::function<void(Backend)>& job)
{
  if (requested == Backend::Gpu && !gpu::whyUnavailable().empty())
  {
    throw DeviceError(gpu::whyUnavailable());
  }
  if (requested == Backend::Gpu || (requested == Backend::Auto && prefersGpu(workload)))
  {
    try
    {
      job(Backend::Gpu);
      if (currentLog)
      {
        currentLog->usedGpu_ = true;
      }
      return Backend::Gpu;
    }
    catch (const DeviceError& error)
    {
      if (requested == Backend::Gpu)
      {
        throw;
      }
      if (currentLog)
      {
        currentLog->failure_ = error.what();
      }
    }
  }
  job(Backend::Cpu);
  return Backend::Cpu;
}

BackendLog::BackendLog()
  : outer_(std::exchange(currentLog, this))
{
}

BackendLog::~BackendLog()
{
  currentLog = outer_;
}

std::string BackendLog::summary(Backend requested) const
{
  if constexpr (gpu::kBuilt)
  {
    if (usedGpu_)
    {
      return "GPU: " + gpu::name();
    }
  }
  const bool isKnown = gpu::isStarted() || !gpu::kBuilt;
  const std::string problem = failure_.empty() && isKnown ? gpu::whyUnavailable() : failure_;
  const std::string reason = requested == Backend::Cpu ? "Backend asks for it"
    : !problem.empty()                                 ? problem
    : isKnown || requested == Backend::Gpu
    ? "a GPU would be no faster for this data"
    : "a GPU, if there is one, would take longer to start than it saves";
  return "CPU, " + std::to_string(threadCount()) +
    (threadCount() == 1 ? " thread: " : " threads: ") + reason;
}

} // namespace vkern
