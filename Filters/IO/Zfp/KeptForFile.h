// Keeps what a reader has learnt of a file, since the pipeline asks several times for each step.
#pragma once

#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string>

namespace vkern
{

template <class Contents>
class KeptForFile
{
public:
  /// Returns the contents, which are `read()` again if the file is another one or has changed.
  template <class Read>
  Contents& get(const std::string& path, Read read)
  {
    struct stat status = {};
    const bool exists = stat(path.c_str(), &status) == 0;
    const Stamp stamp{ static_cast<std::int64_t>(status.st_ino), status.st_size,
      status.st_ctim.tv_sec, status.st_ctim.tv_nsec };
    if (!exists || !contents_ || path != path_ || stamp != stamp_)
    {
      contents_.reset(); // The old and the new contents need not fit into memory together.
      contents_ = read();
      path_ = path;
      stamp_ = stamp;
    }
    return *contents_;
  }

private:
  using Stamp = std::array<std::int64_t, 4>;

  std::string path_;
  Stamp stamp_{};
  std::shared_ptr<Contents> contents_;
};

} // namespace vkern
