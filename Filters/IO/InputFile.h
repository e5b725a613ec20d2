// A file that is read long after it was opened, from any threads.
#pragma once

#include "exec/Cache.h"

#include <sys/stat.h>

#include <string>

namespace vkern
{

/// Gives the bytes that the file had when it was opened, or an error. It keeps a descriptor,
/// through which a deleted or replaced file can still be read. If too many files are open, those
/// that were read longest ago give up their descriptors, and are opened again by name.
class InputFile
{
public:
  /// Throws InputError with the system's reason.
  explicit InputFile(const std::string& name);

  const std::string& name() const { return name_; }
  Index bytes() const { return opened_.st_size; }

  /// Throws InputError if the file has changed or ends earlier. The message does not name the file.
  void read(Index first, void* bytes, Index count) const;

private:
  class Descriptor;

  std::shared_ptr<const Descriptor> descriptor() const;

  std::string name_;
  std::string absolutePath_;
  struct stat opened_{};
  mutable Cache::Items descriptor_;
};

/// A run of bytes in a file.
struct FileRange
{
  Index first = 0;
  Index count = 0;
};

} // namespace vkern
