#include "exec/FreeMemory.h"

#include <sys/resource.h>

#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace vkern
{
namespace
{

using Path = std::filesystem::path;

constexpr Index kUnlimited = std::numeric_limits<Index>::max();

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
Index freeIn(Path group, const GroupFiles& files)
{
  Index least = kUnlimited;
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
      least = std::min(least, *limit - std::max<Index>(used, 0));
    }
    if (group.empty())
    {
      return least;
    }
  }
}

Index freeInControlGroups()
{
  Index least = kUnlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
    std::getline(groups, controllers, ':') && std::getline(groups, path);)
  {
    const Path group = Path(path).relative_path();
    if (controllers.empty())
    {
      least =
        std::min(least, freeIn(group, { "/sys/fs/cgroup", "memory.max", "memory.current", "" }));
    }
    else if (controllers == "memory")
    {
      least = std::min(least,
        freeIn(group,
          { "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_" }));
    }
  }
  return least;
}

} // namespace

Index freeMemory()
{
  const std::optional<Index> available = numberIn("/proc/meminfo", "MemAvailable:");
  Index least = std::min(available ? 1024 * *available : kUnlimited, freeInControlGroups());
  for (const auto& [resource, used] :
    { std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:") })
  {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur < kUnlimited)
    {
      least = std::min(least,
        static_cast<Index>(limit.rlim_cur) -
          1024 * numberIn("/proc/self/status", used).value_or(0));
    }
  }
  return std::max<Index>(least, 0);
}

} // namespace vkern
