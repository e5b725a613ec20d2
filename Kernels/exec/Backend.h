// Which back end runs a job.
#pragma once

#include "core/View.h"

#include <functional>
#include <string>

namespace vkern
{

enum class Backend : std::uint8_t
{
  Auto,
  Gpu,
  Cpu
};

/// For what has run, where Auto stands for both.
const char* nameOf(Backend backend);

/// What ran two parts of a job.
inline Backend together(Backend first, Backend second)
{
  return first == second ? first : Backend::Auto;
}

/// What Auto needs to know of a job.
struct Workload
{
  Index bytes = 0;
  double bytesPerCoreSecond = 0;
  Space space = Space::Host; // where its data lies
  Index furtherSteps = 0;    // such as pieces, with launches and waits of their own

  /// Adds another piece of the job.
  void include(const Workload& other);
};

/// Calls `job` with Gpu or Cpu, and returns which of them finished it. Auto takes the one that it
/// expects to be faster, and calls `job` again for the CPU if the GPU fails. Gpu without a usable
/// GPU throws a DeviceError that says why.
Backend runOn(Backend requested, const Workload& workload, const std::function<void(Backend)>& job);

/// Notes what runOn() does on this thread while it lives.
class BackendLog
{
public:
  BackendLog();
  ~BackendLog();
  BackendLog(const BackendLog&) = delete;
  BackendLog& operator=(const BackendLog&) = delete;

  /// Names the GPU or the CPU that ran, and if no GPU did, says why.
  std::string summary(Backend requested) const;

private:
  friend Backend runOn(Backend, const Workload&, const std::function<void(Backend)>&);

  BackendLog* outer_;
  bool usedGpu_ = false;
  std::string failure_;
};

} // namespace vkern
