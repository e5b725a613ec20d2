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
  /// `firstBlocks` has the first block of each segment, and then the number of all blocks. Lengths
  /// count in units of `unitBits`. Every record has `fixedLength`, unless that is zero.
  RecordStore(std::vector<Index> firstBlocks, int unitBits, int fixedLength);

  /// Returns memory into which a kernel writes the records of a run of segments. The records are
  /// kept when the stage finishes. Different segments may be written at the same time. With
  /// `mayStay`, records of a fixed length may stay in the memory in which they reach the host.
  Records write(Run segments, Index mostBytes, Stage& stage, Arena& arena, bool mayStay = false);

  /// Returns the records of the runs one after the other, where the stage's kernels can read them.
  /// If all records are empty, the result has no data.
  Records read(const std::vector<Run>& runs, Stage& stage) const;

  /// These write records that come from a file, and read records that go to one. The list is empty
  /// if all records are.
  void write(Run segments, const RecordList& list, Stage& stage, Arena& arena);
  RecordList list(const std::vector<Run>& runs) const;

  /// bits() counts the records alone, and bytes() also counts their index.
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
