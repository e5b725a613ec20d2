#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace vkern
{

/// An empty file beside `target`. It replaces the target when it is published, and is otherwise
/// removed. The file has the permissions of an earlier target. A target that is a symbolic link
/// stays one, even if the link dangles.
///
/// Open the file without truncating it, or ext4 would send it to the disk at once when it is
/// closed.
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

/// Fills the file of an AtomicFile. Throws InputError, with the system's reason, unless all that
/// `write` gives reaches the file.
void writeStream(const std::string& path, const std::function<void(std::ostream&)>& write);

} // namespace vkern
