#pragma once

#include "exec/Memory.h"

#include <cstring>

namespace vkern
{

/// Uninitialised bytes that are followed by zeros, so that a parser may read a little beyond the
/// end before it checks its position.
class PaddedBytes
{
public:
  /// Exceeds a codec's longest block, together with the words that a peek touches.
  static constexpr Index kPadding = 1024;

  explicit PaddedBytes(Index count)
    : count_(count)
    , memory_(borrow(MemoryKind::Host, count + kPadding))
  {
    std::memset(data() + count, 0, kPadding);
  }

  Index count() const { return count_; }
  std::uint8_t* data() const { return static_cast<std::uint8_t*>(memory_.get()); }
  const std::uint64_t* words() const { return static_cast<const std::uint64_t*>(memory_.get()); }

private:
  Index count_;
  Buffer memory_;
};

} // namespace vkern
