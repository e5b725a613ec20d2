#include "IO/OutputFile.h"

#include "core/Error.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

namespace vkern
{
namespace
{

Index checked(Index result)
{
  if (result < 0)
  {
    throw InputError(std::strerror(errno));
  }
  return result;
}

} // namespace

OutputFile::OutputFile(const std::string& path)
  : descriptor_(static_cast<int>(checked(open(path.c_str(), O_RDWR | O_CLOEXEC))))
{
}

OutputFile::~OutputFile()
{
  if (descriptor_ >= 0)
  {
    ::close(descriptor_);
  }
}

Index OutputFile::bytes() const
{
  return checked(lseek(descriptor_, 0, SEEK_END));
}

void OutputFile::read(Index first, void* bytes, Index count) const
{
  std::memset(bytes, 0, count);
  checked(TEMP_FAILURE_RETRY(pread(descriptor_, bytes, count, first)));
}

void OutputFile::write(Index first, const void* bytes, Index count) const
{
  for (Index done = 0; done < count;)
  {
    done += checked(TEMP_FAILURE_RETRY(
      pwrite(descriptor_, static_cast<const char*>(bytes) + done, count - done, first + done)));
  }
}

void OutputFile::truncate(Index bytes) const
{
  checked(ftruncate(descriptor_, bytes));
}

void OutputFile::sync() const
{
  checked(fdatasync(descriptor_));
}

void OutputFile::lock() const
{
  // HDF5's readers use flock(), and so do not stop a simulation. Some file systems have no locks.
  flock whole{};
  whole.l_type = F_WRLCK;
  if (fcntl(descriptor_, F_OFD_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES))
  {
    throw InputError("another program is writing to it");
  }
}

void OutputFile::close()
{
  checked(::close(std::exchange(descriptor_, -1)));
}

} // namespace vkern
