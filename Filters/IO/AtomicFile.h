#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace vkern
{

/// An empty file beside `target`, which takes its place once it is whole, and is otherwise removed.
/// It has the permissions of an earlier target, and a symbolic link stays one, even a dangling one.
///
/// Open it without truncating, or ext4 would send it to the disk at once when it is closed.
class AtomicFile
{
public:
  explicit AtomicFile(const std::filesystem::path& target);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  void publish();

private:
  std::filesystem::path target_;
  std::filesystem::path path_;
};

/// Fills a draft. Throws InputError, with the system's reason, unless all that `write` gives
/// reaches it.
void writeStream(const std::string& path, const std::function<void(std::ostream&)>& write);

} // namespace vkern
