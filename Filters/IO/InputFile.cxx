#include "IO/InputFile.h"

#include "core/Error.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <thread>

namespace vkern
{
namespace
{

using std::chrono::nanoseconds;
using std::chrono::seconds;

constexpr rlim_t kMaxDescriptors = 128;
constexpr const char* kChanged =
  "the file has been changed, moved or deleted since it was opened. Reload it";

Cache& descriptors()
{
  // Arrays may outlive static objects.
  static auto* const cache = new Cache(
    [](Index /*held*/)
    {
      rlimit limit{};
      getrlimit(RLIMIT_NOFILE, &limit);
      return static_cast<Index>(std::min(limit.rlim_cur / 8, kMaxDescriptors));
    });
  return *cache;
}

nanoseconds timeOf(const timespec& time)
{
  return seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

/// A write in the same tick of the clock as the one before would leave the file's times as they
/// are. Some file systems count only whole seconds.
void waitForTickAfter(const timespec& change)
{
  const nanoseconds end = timeOf(change) + seconds(change.tv_nsec == 0 ? 1 : 0);
  for (timespec now{}; clock_gettime(CLOCK_REALTIME_COARSE, &now) == 0 && timeOf(now) <= end &&
    timeOf(change) < timeOf(now) + std::chrono::milliseconds(20);) // or a server's clock is ahead
  {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

/// A program can set back the time of modification, but not that of the last change. Deleting the
/// file moves the latter too, and leaves the bytes.
bool isUnchanged(const struct stat& now, const struct stat& opened)
{
  return now.st_dev == opened.st_dev && now.st_ino == opened.st_ino &&
    now.st_size == opened.st_size && timeOf(now.st_mtim) == timeOf(opened.st_mtim) &&
    (timeOf(now.st_ctim) == timeOf(opened.st_ctim) || now.st_nlink == 0);
}

} // namespace

class InputFile::Descriptor
{
public:
  /// A pipe that has taken the file's name must not block.
  explicit Descriptor(const std::string& path)
    : number(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
  {
    if (number < 0)
    {
      throw InputError(std::strerror(errno));
    }
  }
  ~Descriptor() { close(number); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  struct stat status() const
  {
    struct stat found{};
    if (fstat(number, &found) != 0)
    {
      throw InputError(std::strerror(errno));
    }
    return found;
  }

  const int number;
};

InputFile::InputFile(const std::string& name)
  : name_(name)
  , absolutePath_(std::filesystem::absolute(name))
  , descriptor_(descriptors())
{
  opened_ = descriptor()->status();
  waitForTickAfter(opened_.st_ctim);
}

void InputFile::read(Index first, void* bytes, Index count) const
{
  const std::shared_ptr<const Descriptor> file = descriptor();
  Index done = 0;
  ssize_t taken = 1;
  while (done < count && (taken > 0 || (taken < 0 && errno == EINTR)))
  {
    taken = pread(file->number, static_cast<char*>(bytes) + done, count - done, first + done);
    done += std::max<ssize_t>(taken, 0);
  }
  const int error = errno;

  // A write moves the file's times before it changes any byte, so this check must come last.
  if (!isUnchanged(file->status(), opened_))
  {
    throw InputError(kChanged);
  }
  if (done < count)
  {
    throw InputError(taken < 0 ? std::strerror(error) : "the file is cut short");
  }
}

std::shared_ptr<const InputFile::Descriptor> InputFile::descriptor() const
{
  std::shared_ptr<const Descriptor> file = descriptor_.find<Descriptor>(0);
  if (!file)
  {
    file = std::make_shared<Descriptor>(absolutePath_);
    descriptor_.keep(0, file, 1);
  }
  return file;
}

} // namespace vkern
