#pragma once

#include "core/Box.h"

#include <string>

namespace vkern
{

/// A file that exists, and is written at any places. Each method throws InputError with the
/// system's reason.
class OutputFile
{
public:
  explicit OutputFile(const std::string& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  Index bytes() const;

  /// Gives zeros beyond the end.
  void read(Index first, void* bytes, Index count) const;
  void write(Index first, const void* bytes, Index count) const;
  void truncate(Index bytes) const;

  /// Waits until the disk has what was written.
  void sync() const;

  /// Throws if another OutputFile has locked the file. The lock ends with this object.
  void lock() const;

  /// A network file system may report a failed write only now.
  void close();

private:
  int descriptor_;
};

} // namespace vkern
