// Writes and reads the little-endian numbers in the header of a stored chunk.
#pragma once

#include "core/Box.h"
#include "core/Error.h"

#include <cstring>
#include <vector>

namespace vkern
{

using Bytes = std::vector<std::uint8_t>;

/// Appends the lowest `count` bytes of `value`.
template <class T>
void put(Bytes& bytes, T value, std::size_t count = sizeof(T))
{
  bytes.resize(bytes.size() + count);
  std::memcpy(&bytes[bytes.size() - count], &value, count);
}

/// Appends a number as unsigned LEB128.
inline void putVarying(Bytes& bytes, Index number)
{
  for (; number >= 128; number >>= 7)
  {
    bytes.push_back(static_cast<std::uint8_t>(number | 128));
  }
  bytes.push_back(static_cast<std::uint8_t>(number));
}

/// Takes numbers from bytes that are not trusted. Reading past the end throws InputError with the
/// message `fault`.
class ByteCursor
{
public:
  ByteCursor(const std::uint8_t* bytes, Index count, const char* fault)
    : bytes_(bytes)
    , count_(count)
    , fault_(fault)
  {
  }

  void require(bool isSound) const
  {
    if (!isSound)
    {
      throw InputError(fault_);
    }
  }

  /// Passes over `count` bytes, and returns the address of the first.
  const std::uint8_t* skip(Index count)
  {
    require(count >= 0 && count <= count_ - position_);
    position_ += count;
    return bytes_ + position_ - count;
  }

  template <class T>
  T take(Index count = sizeof(T))
  {
    T value{};
    std::memcpy(&value, skip(count), count);
    return value;
  }

  Index takeVarying()
  {
    Index number = 0;
    for (int shift = 0;; shift += 7)
    {
      require(shift < 56);
      const Index byte = take<std::uint8_t>();
      number |= (byte & 127) << shift;
      if (byte < 128)
      {
        return number;
      }
    }
  }

  Index position() const { return position_; }
  bool isAtEnd() const { return position_ == count_; }

private:
  const std::uint8_t* bytes_;
  Index count_;
  const char* fault_;
  Index position_ = 0;
};

} // namespace vkern
