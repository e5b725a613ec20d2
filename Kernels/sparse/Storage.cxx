#include "sparse/Storage.h"

#include "core/Error.h"
#include "source/Resident.h"
#include "sparse/DeviceQueue.h"

#include <cstring>

namespace vkern::sparse
{
namespace
{

constexpr Index kStagedBytes = 2 << 20;

// The inputs, the keys that are sorted, and the result.
constexpr Index kDeviceBytesPerInputByte = 4;

// For Auto: the kernels of a map wait for each other's counts, and their memory is given back.
constexpr Index kStepsOnDevice = 20;

/// All cores copy through pinned memory, which is several times faster than the driver's own way.
void stagedTransfer(std::byte* to, const std::byte* from, Index bytes, bool isUpload)
{
  forEachTile(Backend::Gpu, ceilDiv(bytes, kStagedBytes), {},
    [&](Index piece, Stage& stage)
    {
      const Index first = piece * kStagedBytes;
      const Index count = std::min(kStagedBytes, bytes - first);
      const auto fill = [&](void* host) { copyBytes(host, from + first, count); };
      const auto consume = [=](void* host) { copyBytes(to + first, host, count); };
      if constexpr (gpu::kBuilt)
      {
        gpu::copy(isUpload ? to + first : stage.output(count, consume),
          isUpload ? stage.input(count, fill) : from + first, count, stage.stream());
      }
    });
}

/// Until then, device memory that was given back is kept for the next map.
void releaseIdleDeviceMemory()
{
  if constexpr (gpu::kBuilt)
  {
    device::releaseIdle();
  }
}

} // namespace

std::shared_ptr<void> allocateIn(Space space, Index bytes)
{
  if (space == Space::Host)
  {
    return allocate(bytes);
  }
  if constexpr (gpu::kBuilt)
  {
    return { device::allocate(std::max<Index>(bytes, 1)), device::free };
  }
  throw DeviceError(gpu::whyUnavailable());
}

void transfer(void* to, Space toSpace, const void* from, Space fromSpace, Index bytes)
{
  if (bytes == 0)
  {
    return;
  }
  if (toSpace == Space::Host && fromSpace == Space::Host)
  {
    std::memcpy(to, from, bytes);
    return;
  }
  const bool isStaged = toSpace != fromSpace && bytes > 2 * kStagedBytes;
  if constexpr (gpu::kBuilt)
  {
    if (!isStaged)
    {
      const auto queue = toSpace == fromSpace ? gpu::copy
        : toSpace == Space::Device            ? gpu::upload
                                              : gpu::download;
      queue(to, from, bytes, device::queue());
    }
    gpu::synchronize(device::queue());
  }
  if (isStaged)
  {
    stagedTransfer(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes,
      toSpace == Space::Device);
  }
}

Workload inSteps(Workload workload)
{
  workload.furtherSteps += kStepsOnDevice;
  return workload;
}

Backend runInSpace(Backend requested, const Workload& workload, const Progress& progress,
  const std::function<void(Space)>& job)
{
  const auto onGpu = [&](Index /*tile*/, Stage& /*stage*/)
  {
    if (!Resident::makeRoom(kDeviceBytesPerInputByte * workload.bytes))
    {
      throw DeviceError("the job needs more GPU memory than VOLUMEKERNELS_GPU_MEMORY allows");
    }
    const std::shared_ptr<void> atEnd(nullptr, [](void*) { releaseIdleDeviceMemory(); });
    job(Space::Device);
  };
  // As one tile, the job has a thread of this library's, which is bound to the right GPU.
  return runOn(requested, inSteps(workload), [&](Backend chosen)
    { chosen == Backend::Gpu ? forEachTile(chosen, 1, progress, onGpu) : job(Space::Host); });
}

} // namespace vkern::sparse
