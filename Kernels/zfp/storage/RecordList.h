// The records of consecutive blocks on their way to or from a file.
#pragma once

#include "zfp/block/Format.h"

#include <tuple>
#include <vector>

namespace vkern::zfp
{

/// Holds records with no gap between their bits, as a zfp stream does.
class RecordList
{
public:
  Index count() const { return static_cast<Index>(starts_.size()) - 1; }
  Index bits() const { return starts_.back(); }
  Index bitsOf(Index record) const { return starts_[record + 1] - starts_[record]; }

  /// Returns the bits, which are followed by zeros up to a whole word and then by a spare word.
  const StreamWord* words() const { return words_.data(); }

  /// Allocates memory, so that a long list need not grow.
  void reserve(Index records, Index bits);

  /// Adds a record of that length. The next fill() gives its bits.
  void announce(Index bits) { starts_.push_back(starts_.back() + bits); }

  /// Takes the next `count` announced bits from `from`, which must have a spare word after its
  /// last.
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

/// The records of some blocks of one component.
struct CodedBlocks
{
  RecordList stream;
  RecordList patches; // one for each block, or none at all
};

} // namespace vkern::zfp
