#pragma once

#include "runtime/Memory.h"
#include "zfp/Format.h"

#include <map>
#include <mutex>

namespace vkern::zfp
{

/// A stream in host memory that several threads put together from pieces.
class BitStream
{
public:
  explicit BitStream(Index bits);

  const StreamWord* words() const { return static_cast<const StreamWord*>(memory_.get()); }
  Index bytes() const { return wordCount_ * Index{ sizeof(StreamWord) }; }

  /// Writes `count` bits at bit `first`. `piece` has zeros after them up to a whole word. Pieces
  /// that do not overlap may be written at the same time.
  void write(Index first, const StreamWord* piece, Index count);

private:
  Index wordCount_;
  Buffer memory_;

  // The words in which pieces meet, as far as they are known. The stream is never cleared.
  std::mutex mutex_;
  std::map<Index, StreamWord> sharedWords_;
};

} // namespace vkern::zfp
