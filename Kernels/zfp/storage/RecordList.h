// The records of consecutive blocks on their way to or from a file.
#pragma once

#include "zfp/block/Format.h"

#include <tuple>
#include <vector>

namespace vkern::zfp
{

/// Bit to bit, as in a zfp stream.
class RecordList
{
public:
  Index count() const { return static_cast<Index>(starts_.size()) - 1; }
  Index bits() const { return starts_.back(); }
  Index bitsOf(Index record) const { return starts_[record + 1] - starts_[record]; }

  /// With zeros up to a whole word, and a spare one.
  const StreamWord* words() const { return words_.data(); }

  /// Spares a long list its growing.
  void reserve(Index records, Index bits);

  /// Records whose bits the next fill() gives.
  void announce(Index bits) { starts_.push_back(starts_.back() + bits); }

  /// Takes the next `count` announced bits from `from`, which has a spare word after its last.
  void fill(const StreamWord* from, Index firstBit, Index count);
  void fillWithZeros(Index count);

  void append(const RecordList& other, Index first, Index records);
  void appendZeros(Index records, Index bitsEach);

  auto fields() { return std::tie(starts_, words_, filled_); }

private:
  std::vector<Index> starts_{ 0 };
  std::vector<StreamWord> words_{ 0 };
  Index filled_ = 0;
};

/// Of one component.
struct CodedBlocks
{
  RecordList stream;
  RecordList patches; // one for each block, or none at all
};

} // namespace vkern::zfp
