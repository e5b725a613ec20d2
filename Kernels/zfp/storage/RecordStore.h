#pragma once

#include "exec/Arena.h"
#include "exec/Stage.h"
#include "zfp/storage/LengthIndex.h"
#include "zfp/storage/RecordList.h"

namespace vkern::zfp
{

/// Consecutive blocks, pieces or bits.
struct Run
{
  Index first;
  Index count;
};

/// The stream or the patches of one component in host memory, in pieces of consecutive blocks.
class RecordStore
{
public:
  /// `firstBlocks` has the first block of each piece, and last their total. Records count in units
  /// of `unitBits`, and all have `fixedLength` unless that is zero.
  RecordStore(std::vector<Index> firstBlocks, int unitBits, int fixedLength);

  /// Memory for a kernel to write the records of a run of pieces to, which are kept when the stage
  /// finishes. Different pieces may be written at the same time. Records of one length may stay in
  /// the memory in which they reach the host.
  Records write(Run pieces, Index mostBytes, Stage& stage, Arena& arena, bool mayStay = false);

  /// The records of the runs one after the other, where the stage's kernels can read them. They
  /// have no data if there is none.
  Records read(const std::vector<Run>& runs, Stage& stage) const;

  /// The same for records that come from a file or go to one. The list is empty if they all are.
  void write(Run pieces, const RecordList& list, Stage& stage, Arena& arena);
  RecordList list(const std::vector<Run>& runs) const;

  /// Of all records, and of those with the index.
  Index bits() const;
  Index bytes() const;

private:
  struct Piece
  {
    StreamWord* words = nullptr;
    Index bits = 0;
    LengthIndex index;
  };

  /// The part of a run that lies in one piece.
  struct Span
  {
    const Piece* piece;
    Run run;
  };

  void keep(Run pieces, const Records& onHost, Arena& arena);
  bool startOnWords(Run pieces) const;
  void pointInto(Run pieces, StreamWord* words);
  std::vector<Span> spansOf(const std::vector<Run>& runs) const;
  Index blocksIn(Run pieces) const
  {
    return firstBlocks_[pieces.first + pieces.count] - firstBlocks_[pieces.first];
  }

  std::vector<Index> firstBlocks_;
  int unitBits_;
  int fixedLength_;
  std::vector<Piece> pieces_;
};

} // namespace vkern::zfp
