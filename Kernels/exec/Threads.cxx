#include "exec/Threads.h"

#include <pthread.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace vkern
{
namespace
{

constexpr std::chrono::seconds kLongestIdle{ 5 };

class Threads
{
public:
  std::future<void> launch(std::function<void()> work)
  {
    std::unique_lock lock(mutex_);
    if (idle_ == tasks_.size())
    {
      std::thread([this] { serve(); }).detach();
      ++idle_;
    }
    std::future<void> done = tasks_.emplace_back(Task{ std::move(work), {} }).done.get_future();
    lock.unlock();
    hasTask_.notify_one();
    return done;
  }

private:
  struct Task
  {
    std::function<void()> work;
    std::promise<void> done;
  };

  void serve()
  {
    std::unique_lock lock(mutex_);
    while (hasTask_.wait_for(lock, kLongestIdle, [this] { return !tasks_.empty(); }))
    {
      Task task = std::move(tasks_.front());
      tasks_.pop_front();
      --idle_;
      lock.unlock();
      std::exception_ptr failure;
      try
      {
        task.work();
      }
      catch (...)
      {
        failure = std::current_exception();
      }
      lock.lock();
      ++idle_; // before the task is done, so that the next one finds this thread
      failure ? task.done.set_exception(failure) : task.done.set_value();
    }
    --idle_;
  }

  std::mutex mutex_;
  std::condition_variable hasTask_;
  std::deque<Task> tasks_;
  std::size_t idle_ = 0;
};

} // namespace

std::future<void> launch(std::function<void()> task)
{
  // Never destroyed, as its threads outlive main(). A forked child has none of them.
  static Threads* threads = []
  {
    pthread_atfork(nullptr, nullptr, [] { threads = new Threads; });
    return new Threads;
  }();
  return threads->launch(std::move(task));
}

} // namespace vkern
