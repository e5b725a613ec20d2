#include "runtime/Backend.h"

#include "runtime/Error.h"
#include "runtime/Gpu.h"
#include "runtime/Pipeline.h"

#include <algorithm>
#include <mutex>

namespace vkern
{
namespace
{

// Measured on an H100 with PCIe 5 and 16 Xeon cores.
constexpr double kStartSeconds = 0.4;
constexpr double kJobSeconds = 1e-3;
constexpr double kStagedBytesPerCoreSecond = 1.5e9;
constexpr double kLinkBytesPerSecond = 25e9;

double secondsSavedByGpu(const Workload& workload)
{
  const auto bytes = static_cast<double>(workload.bytes);
  const double cores = threadCount();
  const double onCpu = bytes / (cores * workload.bytesPerCoreSecond);
  const double onGpu = bytes / std::min(cores * kStagedBytesPerCoreSecond, kLinkBytesPerSecond);
  return onCpu - onGpu - kJobSeconds;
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
  return saved > 0 && (gpu::isStarted() || isWorthStarting(saved)) && gpu::whyUnavailable().empty();
}

} // namespace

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
  return "Auto";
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
      return Backend::Gpu;
    }
    catch (const DeviceError&)
    {
      if (requested == Backend::Gpu)
      {
        throw;
      }
    }
  }
  job(Backend::Cpu);
  return Backend::Cpu;
}

} // namespace vkern
