#include "exec/FreeMemory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace vkern
{
namespace
{

using Path = std::filesystem::path;

constexpr Index kUnlimited = std::numeric_limits<Index>::max();

/// One of the limits on this process, in bytes.
struct Limit
{
  Index total;
  Index used;
};

/// Returns the number that follows the word `key` in a file, or that the file starts with.
std::optional<Index> numberIn(const Path& path, const std::string& key = "")
{
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;)
  {
  }
  Index number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// The names that differ between the two versions of control groups.
struct GroupFiles
{
  const char* root;
  const char* limit;
  const char* usage;
  std::string total; // starts the entries of memory.stat that count the groups below too
};

/// The limits of all groups above `group` hold too. A container shows its own group as the root.
void addLimitsOf(Path group, const GroupFiles& files, std::vector<Limit>& limits)
{
  for (;; group = group.parent_path())
  {
    const Path folder = files.root / group;
    if (const std::optional<Index> limit = numberIn(folder / files.limit))
    {
      Index used = numberIn(folder / files.usage).value_or(0);
      for (const char* cached : { "active_file", "inactive_file" })
      {
        used -= numberIn(folder / "memory.stat", files.total + cached).value_or(0);
      }
      limits.push_back({ *limit, std::max<Index>(used, 0) });
    }
    if (group.empty())
    {
      return;
    }
  }
}

std::vector<Limit> limitsOfControlGroups()
{
  std::vector<Limit> limits;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
    std::getline(groups, controllers, ':') && std::getline(groups, path);)
  {
    const Path group = Path(path).relative_path();
    if (controllers.empty())
    {
      addLimitsOf(group, { "/sys/fs/cgroup", "memory.max", "memory.current", "" }, limits);
    }
    else if (controllers == "memory")
    {
      addLimitsOf(group,
        { "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_" },
        limits);
    }
  }
  return limits;
}

std::vector<Limit> allLimits()
{
  std::vector<Limit> limits = limitsOfControlGroups();
  const Index physical = Index{ sysconf(_SC_PHYS_PAGES) } * sysconf(_SC_PAGESIZE);
  const std::optional<Index> available = numberIn("/proc/meminfo", "MemAvailable:");
  limits.push_back({ physical, available ? physical - 1024 * *available : 0 });
  for (const auto& [resource, used] :
    { std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:") })
  {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur < kUnlimited)
    {
      limits.push_back({ static_cast<Index>(limit.rlim_cur),
        1024 * numberIn("/proc/self/status", used).value_or(0) });
    }
  }
  return limits;
}

} // namespace

Index totalMemory()
{
  Index least = kUnlimited;
  for (const Limit& limit : allLimits())
  {
    least = std::min(least, limit.total);
  }
  return least;
}

Index freeMemory()
{
  Index least = kUnlimited;
  for (const Limit& limit : allLimits())
  {
    least = std::min(least, limit.total - limit.used);
  }
  return std::max<Index>(least, 0);
}

} // namespace vkern
