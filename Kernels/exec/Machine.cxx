#include "exec/Machine.h"

#include "exec/Gpu.h"
#include "ranks/Ranks.h"

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

namespace vkern
{
namespace
{

constexpr Index kMebibyte = 1 << 20;
constexpr Index kLargestWorkspace = 1024 * kMebibyte;

std::atomic<Neighbours> neighbours{ Neighbours{} };
std::atomic<double> shareOfCores{ 1 };
thread_local int oneThreadDepth = 0;

cpu_set_t allowedCores()
{
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  return allowed;
}

/// Zero where it is not set.
Index settingOf(const char* variable)
{
  const char* setting = std::getenv(variable);
  return setting ? std::clamp<Index>(std::strtoll(setting, nullptr, 10), 0, INT32_MAX) : 0;
}

} // namespace

void shareMachines(const Ranks& ranks)
{
  static bool isDone = false;
  if (isDone || !ranks.areSeveral())
  {
    return;
  }
  struct Seat
  {
    std::array<char, 256> machine{};
    cpu_set_t cores = allowedCores();
  } own;
  gethostname(own.machine.data(), own.machine.size() - 1);
  const std::vector<Seat> seats = ranks.allGather(own);
  Neighbours found{ 0, 0 };
  int claims = 0; // on this rank's cores
  for (int rank = 0; rank < ranks.count(); ++rank)
  {
    if (seats[rank].machine == own.machine)
    {
      found = { found.own + (rank < ranks.rank()), found.count + 1 };
      cpu_set_t common{};
      CPU_AND(&common, &own.cores, &seats[rank].cores);
      claims += CPU_COUNT(&common);
    }
  }
  neighbours = found;
  shareOfCores = static_cast<double>(CPU_COUNT(&own.cores)) / std::max(claims, 1);
  isDone = true;
}

Neighbours neighboursOnMachine()
{
  return neighbours;
}

OneThread::OneThread()
{
  ++oneThreadDepth;
}

OneThread::~OneThread()
{
  --oneThreadDepth;
}

int threadCount()
{
  if (oneThreadDepth > 0)
  {
    return 1;
  }
  const cpu_set_t allowed = allowedCores();
  const Index chosen = settingOf("VOLUMEKERNELS_THREADS");
  const auto share = static_cast<Index>(CPU_COUNT(&allowed) * shareOfCores + 1e-6);
  return static_cast<int>(std::clamp<Index>(chosen > 0 ? chosen : share, 1, CPU_SETSIZE));
}

Index deviceBudget()
{
  if constexpr (gpu::kBuilt)
  {
    const Index chosen = settingOf("VOLUMEKERNELS_GPU_MEMORY");
    return chosen > 0 ? chosen * kMebibyte : gpu::freeBytesAtStart() / 4;
  }
  return 0;
}

Index deviceWorkspace()
{
  return std::min(deviceBudget() / 3, kLargestWorkspace);
}

Index deviceRoomForArrays()
{
  return deviceBudget() - 3 * deviceWorkspace() / 2;
}

} // namespace vkern
