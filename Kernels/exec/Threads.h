#pragma once

#include <functional>
#include <future>

namespace vkern
{

/// Runs `task` as std::async does, but reuses an idle thread if there is one: a filter takes
/// several rounds of threads, and starting them costs more than a mid-sized volume does. Unlike in
/// a pool of fixed size, a task may wait for tasks of its own. The future does not wait when it is
/// destroyed.
std::future<void> launch(std::function<void()> task);

} // namespace vkern
