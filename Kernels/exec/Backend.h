// Chooses the back end that runs a job.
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

/// Returns the name of the back end that ran a job. Auto stands for both.
const char* nameOf(Backend backend);

/// Returns the back end that ran two parts of a job, or Auto if they differ.
inline Backend together(Backend first, Backend second)
{
  return first == second ? first : Backend::Auto;
}

/// Describes a job, so that Auto can estimate its time on each back end.
struct Workload
{
  Index bytes = 0;
  double bytesPerCoreSecond = 0;
  Space space = Space::Host; // where its data lies
  Index furtherSteps = 0;    // such as pieces, with launches and waits of their own

  /// Adds another piece of the job.
  void include(const Workload& other);
};

/// Calls `job` with Gpu or Cpu, and returns the back end that finished it. Auto takes the back end
/// that it expects to be faster, and calls `job` again for the CPU if the GPU fails. If Gpu is
/// requested and no GPU is usable, it throws a DeviceError that says why.
Backend runOn(Backend requested, const Workload& workload, const std::function<void(Backend)>& job);

/// While a log lives, it records the choices that runOn() makes on this thread.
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
