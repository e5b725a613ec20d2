#include "zfp/storage/RecordStore.h"

#include "core/Collections.h"
#include "zfp/block/BitCopy.h"

#include <numeric>

namespace vkern::zfp
{

RecordStore::RecordStore(std::vector<Index> firstBlocks, int unitBits, int fixedLength)
  : firstBlocks_(std::move(firstBlocks))
  , unitBits_(unitBits)
  , fixedLength_(fixedLength)
  , segments_(firstBlocks_.size() - 1)
{
}

Records RecordStore::write(Run segments, Index mostBytes, Stage& stage, Arena& arena, bool mayStay)
{
  if (fixedLength_ > 0 && mayStay && startOnWords(segments))
  {
    const auto adopt = [this, segments, &stage, &arena](void* host)
    {
      arena.adopt(stage.release(host));
      pointInto(segments, static_cast<StreamWord*>(host));
    };
    return { stage.output(bytesWithSpare(8 * mostBytes), adopt) };
  }
  if (fixedLength_ > 0)
  {
    return { stage.output(bytesWithSpare(8 * mostBytes),
      [this, segments, &arena](void* host) { keep(segments, { host }, arena); }) };
  }
  // Only the directory tells how much of the data is worth downloading.
  const Index blocks = blocksIn(segments);
  void* data = stage.scratch(bytesWithSpare(8 * mostBytes));
  const auto fetchAndKeep = [this, segments, blocks, data, &stage, &arena](void* directory)
  {
    Records records = Records::in(directory, blocks, nullptr);
    const auto length = static_cast<Index>(records.starts[ceilDiv(blocks, kGroupBlocks)]);
    if (length > 0)
    {
      records.data = stage.fetch(data, bytesWithSpare(length * unitBits_));
      keep(segments, records, arena);
    }
  };
  return Records::in(stage.output(Records::directoryBytes(blocks), fetchAndKeep), blocks, data);
}

void RecordStore::keep(Run segments, const Records& onHost, Arena& arena)
{
  RecordReader reader(onHost, fixedLength_);
  const std::uint16_t* lengths = onHost.lengths;
  for (Index number = segments.first; number < segments.first + segments.count; ++number)
  {
    const Index blocks = blocksIn({ number, 1 });
    Segment& segment = segments_[number];
    segment.bits = unitBits_ *
      (lengths ? std::accumulate(lengths, lengths + blocks, Index{ 0 }) : blocks * fixedLength_);
    if (segment.bits > 0)
    {
      const Index bytes = bytesWithSpare(segment.bits);
      segment.words = static_cast<StreamWord*>(arena.take(bytes));
      std::fill_n(segment.words + bytes / 8 - 2, 2, 0);
      segment.index = lengths ? LengthIndex(lengths, blocks) : LengthIndex();
    }
    for (Index left = blocks, bits = 0; left > 0;)
    {
      const Extent records = reader.nextTogether(left);
      const auto* from = static_cast<const StreamWord*>(onHost.data);
      const auto start = static_cast<Index>(records.start) * unitBits_;
      const Index count = Index{ records.length } * unitBits_;
      const Index streamed =
        (start | bits) % kStreamWordBits == 0 ? count - count % kStreamWordBits : 0;
      if (streamed > 0)
      {
        copyBytes(
          segment.words + bits / kStreamWordBits, from + start / kStreamWordBits, streamed / 8);
      }
      appendBits(segment.words, bits + streamed, from, start + streamed, count - streamed);
      bits += count;
    }
    lengths = lengths ? lengths + blocks : nullptr;
  }
}

bool RecordStore::startOnWords(Run segments) const
{
  const auto first = firstBlocks_.begin() + segments.first;
  return std::all_of(first, first + segments.count,
    [&](Index block) { return (block - *first) * fixedLength_ % kStreamWordBits == 0; });
}

void RecordStore::pointInto(Run segments, StreamWord* words)
{
  for (Index number = segments.first; number < segments.first + segments.count; ++number)
  {
    segments_[number] = { words, blocksIn({ number, 1 }) * fixedLength_, {} };
    words += segments_[number].bits / kStreamWordBits;
  }
}

std::vector<RecordStore::Span> RecordStore::spansOf(const std::vector<Run>& runs) const
{
  std::vector<Span> spans;
  for (auto [first, count] : runs)
  {
    Index segment =
      std::upper_bound(firstBlocks_.begin(), firstBlocks_.end(), first) - firstBlocks_.begin() - 1;
    for (; count > 0; ++segment)
    {
      const Index taken = std::min(count, firstBlocks_[segment + 1] - first);
      spans.push_back({ &segments_[segment], { first - firstBlocks_[segment], taken } });
      first += taken;
      count -= taken;
    }
  }
  return spans;
}

Records RecordStore::read(const std::vector<Run>& runs, Stage& stage) const
{
  const std::vector<Span> spans = spansOf(runs);
  if (allOf(spans, [](const Span& span) { return span.segment->bits == 0; }))
  {
    return {};
  }
  Index blocks = 0;
  std::vector<Run> extents; // in units
  for (const Span& span : spans)
  {
    blocks += span.run.count;
    extents.push_back({ span.run.first * fixedLength_, span.run.count * fixedLength_ });
  }
  Index length = blocks * fixedLength_;
  const auto fillDirectory = [&](void* directory)
  {
    RecordWriter writer(Records::in(directory, blocks, nullptr));
    LengthIndex::Cursor cursor;
    for (std::size_t i = 0; i < spans.size(); ++i)
    {
      const auto [segment, run] = spans[i];
      for (Index block = 0; segment->bits == 0 && block < run.count; ++block)
      {
        writer.add(0);
      }
      extents[i].first =
        segment->bits > 0 ? segment->index.read(run.first, run.count, writer, cursor) : 0;
      extents[i].count = static_cast<Index>(writer.end()) - length;
      length += extents[i].count;
    }
    writer.finish();
  };
  Records records;
  if (fixedLength_ == 0)
  {
    records =
      Records::in(stage.input(Records::directoryBytes(blocks), fillDirectory), blocks, nullptr);
  }
  records.data = stage.input(bytesWithSpare(length * unitBits_),
    [&](void* data)
    {
      Index bits = 0;
      for (std::size_t i = 0; i < spans.size(); bits += extents[i++].count * unitBits_)
      {
        appendBits(static_cast<StreamWord*>(data), bits, spans[i].segment->words,
          extents[i].first * unitBits_, extents[i].count * unitBits_);
      }
    });
  return records;
}

void RecordStore::write(Run segments, const RecordList& list, Stage& stage, Arena& arena)
{
  if (list.bits() == 0)
  {
    return;
  }
  void* directory =
    fixedLength_ > 0 ? nullptr : stage.scratch(Records::directoryBytes(list.count()));
  auto* data = const_cast<StreamWord*>(list.words());
  const Records records = directory ? Records::in(directory, list.count(), data) : Records{ data };
  RecordWriter writer(records);
  for (Index record = 0; directory && record < list.count(); ++record)
  {
    writer.add(list.bitsOf(record) / unitBits_);
  }
  writer.finish();
  keep(segments, records, arena);
}

RecordList RecordStore::list(const std::vector<Run>& runs) const
{
  Stage stage(Backend::Cpu);
  const Records records = read(runs, stage);
  RecordList found;
  if (records.data)
  {
    const Index count = sumOf(runs, &Run::count);
    found.reserve(count, 0);
    for (Index record = 0; record < count; ++record)
    {
      found.announce(
        Index{ unitBits_ } * (records.lengths ? records.lengths[record] : fixedLength_));
    }
    found.fill(static_cast<const StreamWord*>(records.data), 0, found.bits());
  }
  return found;
}

Index RecordStore::bits() const
{
  return sumOf(segments_, &Segment::bits);
}

Index RecordStore::bytes() const
{
  return roundUp(bits(), kStreamWordBits) / 8 +
    sumOf(segments_, [](const Segment& segment) { return segment.index.bytes(); });
}

} // namespace vkern::zfp
