#include "IO/AtomicFile.h"

#include "ranks/Ranks.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

namespace vkern
{
namespace
{

void require(bool succeeded)
{
  if (!succeeded)
  {
    throw InputError(std::strerror(errno));
  }
}

/// Follows symbolic links, also one whose target does not exist yet.
std::filesystem::path fileBehind(const std::filesystem::path& name)
{
  constexpr int kMaxLinks = 40; // as Linux has it
  std::filesystem::path path = std::filesystem::absolute(name);
  std::error_code ignored; // opening the draft gives the reason
  for (int links = 0; std::filesystem::is_symlink(path, ignored); ++links)
  {
    if (links == kMaxLinks)
    {
      throw InputError(std::strerror(ELOOP));
    }
    path = path.parent_path() / std::filesystem::read_symlink(path);
  }
  return path;
}

} // namespace

AtomicFile::AtomicFile(const std::filesystem::path& target)
  : target_(fileBehind(target))
  , path_(target_.parent_path() /
      (".VolumeKernels-" + std::to_string(std::random_device()()) + ".part"))
{
  struct stat earlier{};
  const bool replaces = stat(target_.c_str(), &earlier) == 0;
  if (replaces && !S_ISREG(earlier.st_mode))
  {
    throw InputError("something other than a file has that name");
  }
  require(!replaces || access(target_.c_str(), W_OK) == 0);
  const int file = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
    replaces ? S_IRUSR | S_IWUSR : DEFFILEMODE);
  require(file >= 0);
  if (replaces)
  {
    fchmod(file, (earlier.st_mode & ACCESSPERMS) | S_IRUSR);
  }
  close(file);
}

AtomicFile::~AtomicFile()
{
  unlink(path_.c_str());
}

void AtomicFile::publish()
{
  require(rename(path_.c_str(), target_.c_str()) == 0);
}

void writeStream(const std::string& path, const std::function<void(std::ostream&)>& write)
{
  std::ofstream stream(path, std::ios::binary | std::ios::in);
  try
  {
    write(stream);
  }
  catch (const FailedElsewhere&)
  {
    throw;
  }
  catch (const std::exception&)
  {
    require(stream.good()); // the system's reason says more than a library's
    throw;
  }
  stream.close();
  require(stream.good());
}

} // namespace vkern
