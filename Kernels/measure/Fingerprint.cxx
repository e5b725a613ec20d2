#include "measure/Fingerprint.h"

#include "exec/TileLoop.h"

#include <atomic>

namespace vkern
{
namespace
{

constexpr Index kWordsPerTile = 1 << 17;
constexpr Index kWordsAhead = 512;

} // namespace

std::uint64_t fingerprintOf(const void* data, Index bytes, Space space)
{
  const auto* words = static_cast<const std::uint64_t*>(data);
  const Index count = bytes / 8;
  std::uint64_t last = 0;
  const Shape rest{ ScalarType::UInt8, { bytes % 8, 1, 1 } };
  Stage(Backend::Cpu)
    .copy(interleaved(const_cast<std::uint64_t*>(words) + count, rest, space),
      interleaved(&last, rest));
  std::atomic<std::uint64_t> sum{ markOf(last, count) };

  const auto onCpu = [&](Index first, Index end, Stage& /*stage*/)
  {
    std::uint64_t own = 0;
    for (Index place = first; place < end; ++place)
    {
      __builtin_prefetch(words + place + kWordsAhead, 0, 2);
      own += markOf(words[place], place);
    }
    sum += own;
  };
  const auto onGpu = [&](Index /*tile*/, Stage& stage)
  {
    void* own = stage.output(8, [&](void* host) { sum += *static_cast<std::uint64_t*>(host); });
    stage.clear(own, 8);
    if constexpr (gpu::kBuilt)
    {
      addMarksOnGpu(words, count, static_cast<std::uint64_t*>(own), stage.stream());
    }
  };
  space == Space::Host ? forEachRange(Backend::Cpu, count, kWordsPerTile, {}, onCpu)
                       : forEachTile(Backend::Gpu, 1, {}, onGpu);
  return sum;
}

} // namespace vkern
