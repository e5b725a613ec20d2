#include "exec/Storage.h"

#include <cstring>

namespace vkern
{
namespace
{

constexpr Index kStagedBytes = 2 << 20;

/// All cores copy through pinned memory, which is several times faster than the driver's own way.
void stagedTransfer(std::byte* to, const std::byte* from, Index bytes, bool isUpload)
{
  forEachRange(Backend::Gpu, bytes, kStagedBytes, {},
    [&](Index first, Index end, Stage& stage)
    {
      const Index count = end - first;
      const auto fill = [&](void* host) { copyBytes(host, from + first, count); };
      const auto consume = [=](void* host) { copyBytes(to + first, host, count); };
      if constexpr (gpu::kBuilt)
      {
        gpu::copy(isUpload ? to + first : stage.output(count, consume),
          isUpload ? stage.input(count, fill) : from + first, count, stage.stream());
      }
    });
}

} // namespace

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
      queue(to, from, bytes, gpu::threadStream());
    }
    gpu::synchronize(gpu::threadStream());
  }
  if (isStaged)
  {
    stagedTransfer(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes,
      toSpace == Space::Device);
  }
}

} // namespace vkern
