#pragma once

#include <functional>

namespace vkern
{

/// Calls `work` with each number below `count`, on the calling thread and on `threads` - 1 others.
/// Those end with the call, so unlike a pool they survive fork() and dlclose().
void forEachOnBriefThreads(int count, int threads, const std::function<void(int)>& work);

} // namespace vkern
