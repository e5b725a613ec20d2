#include "exec/HostCache.h"

#include "exec/FreeMemory.h"
#include "exec/Machine.h"

#include <chrono>
#include <cstdlib>

namespace vkern
{
namespace
{

using Clock = std::chrono::steady_clock;

constexpr Index kMebibyte = 1 << 20;
constexpr Index kLargestDefault = 8192 * kMebibyte;

// Finding the free memory takes longer than reading a chunk, and so waits for either of these.
constexpr Index kGrowthBetweenChecks = 4 * kMebibyte;
constexpr std::chrono::milliseconds kTimeBetweenChecks{ 100 };

class Budget
{
public:
  Index operator()(Index held)
  {
    const char* setting = std::getenv("VOLUMEKERNELS_CACHE_MEMORY");
    if (const Index chosen = setting ? std::strtoll(setting, nullptr, 10) : 0; chosen > 0)
    {
      return std::min<Index>(chosen, INT32_MAX) * kMebibyte;
    }
    if (Clock::now() >= nextCheck_ || held >= heldAtCheck_ + kGrowthBetweenChecks)
    {
      const Index share = freeMemory() / neighboursOnMachine().count;
      bytes_ = std::min(share / 4 + held / 4, kLargestDefault);
      heldAtCheck_ = held;
      nextCheck_ = Clock::now() + kTimeBetweenChecks;
    }
    return bytes_;
  }

private:
  Index bytes_ = 0;
  Index heldAtCheck_ = 0;
  Clock::time_point nextCheck_;
};

} // namespace

Cache& hostCache()
{
  static auto* const cache = new Cache(Budget()); // Arrays may outlive static objects.
  return *cache;
}

} // namespace vkern
