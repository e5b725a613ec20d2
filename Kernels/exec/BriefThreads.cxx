#include "exec/BriefThreads.h"

#include "core/Collections.h"

#include <atomic>
#include <future>

namespace vkern
{

void forEachOnBriefThreads(int count, int threads, const std::function<void(int)>& work)
{
  std::atomic<int> next{ 0 };
  const auto drain = [&]
  {
    for (int number = next++; number < count; number = next++)
    {
      work(number);
    }
  };
  auto others =
    generated(std::clamp(count, 1, threads) - 1, [&](int) { return std::async(drain); });
  drain();
  std::for_each(others.begin(), others.end(), std::mem_fn(&std::future<void>::get));
}

} // namespace vkern
