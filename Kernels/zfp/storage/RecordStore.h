#pragma once

#include "exec/Arena.h"
#include "exec/Stage.h"
#include "zfp/storage/LengthIndex.h"
#include "zfp/storage/RecordList.h"

namespace vkern::zfp
{

/// Consecutive blocks, segments or bits.
struct Run
{
  Index first;
  Index count;
};

/// The stream or the patches of one component in host memory, in segments of consecutive blocks.
class RecordStore
{
public:
  /// `firstBlocks` has the first block of each segment, and last their total. Records count in
  /// units of `unitBits`, and all have `fixedLength` unless that is zero.
  RecordStore(std::vector<Index> firstBlocks, int unitBits, int fixedLength);

  /// Memory for a kernel to write the records of a run of segments to, which are kept when the
  /// stage finishes. Different segments may be written at the same time. Records of one length may
  /// stay in the memory in which they reach the host.
  Records write(Run segments, Index mostBytes, Stage& stage, Arena& arena, bool mayStay = false);

  /// The records of the runs one after the other, where the stage's kernels can read them. They
  /// have no data if there is none.
  Records read(const std::vector<Run>& runs, Stage& stage) const;

  /// The same for records that come from a file or go to one. The list is empty if they all are.
  void write(Run segments, const RecordList& list, Stage& stage, Arena& arena);
  RecordList list(const std::vector<Run>& runs) const;

  /// Of all records, and of those with the index.
  Index bits() const;
  Index bytes() const;

private:
  struct Segment
  {
    StreamWord* words = nullptr;
    Index bits = 0;
    LengthIndex index;
  };

  /// The part of a run that lies in one segment.
  struct Span
  {
    const Segment* segment;
    Run run;
  };

  void keep(Run segments, const Records& onHost, Arena& arena);
  bool startOnWords(Run segments) const;
  void pointInto(Run segments, StreamWord* words);
  std::vector<Span> spansOf(const std::vector<Run>& runs) const;
  Index blocksIn(Run segments) const
  {
    return firstBlocks_[segments.first + segments.count] - firstBlocks_[segments.first];
  }

  std::vector<Index> firstBlocks_;
  int unitBits_;
  int fixedLength_;
  std::vector<Segment> segments_;
};

} // namespace vkern::zfp
