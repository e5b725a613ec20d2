// Takes numbers and text from a file that is not trusted, without holding all of it in memory.
#pragma once

#include "IO/InputFile.h"
#include "exec/Storage.h"

#include <cstring>

namespace vkern::vdb
{

/// Throws InputError unless `isSound`. `fault` says what is wrong with the file.
void requireSound(bool isSound, const char* fault);

/// Reading past the end throws InputError. Each thread needs a cursor of its own.
class FileCursor
{
public:
  /// Positions count from the start of `range`, which must lie in the file.
  FileCursor(std::shared_ptr<const InputFile> file, const FileRange& range);

  /// Reads bytes that have been decompressed.
  explicit FileCursor(const Storage<std::byte>& bytes);

  /// Returns a new cursor on the same bytes.
  FileCursor at(Index position) const;

  Index position() const { return position_; }
  Index size() const { return range_.count; }
  void seek(Index position);

  /// Passes over bytes without reading them.
  void skip(Index count);

  /// Returns the next bytes, which stay valid until the next call.
  const std::byte* takeBytes(Index count);

  template <class T>
  T take()
  {
    T value;
    std::memcpy(&value, takeBytes(sizeof value), sizeof value);
    return value;
  }

  template <class T>
  T takeAt(Index position)
  {
    seek(position);
    return take<T>();
  }

  /// Returns the next bytes up to the first zero among them.
  std::string takeText(Index count);

private:
  std::shared_ptr<const InputFile> file_; // null if the window has all bytes
  FileRange range_;
  Index position_ = 0;
  Storage<std::byte> window_;
  FileRange held_;
};

} // namespace vkern::vdb
