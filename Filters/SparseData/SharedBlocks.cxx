#include "SparseData/SharedBlocks.h"

#include "core/Overlaps.h"

#include <set>

namespace vkern
{
namespace
{

/// What a part or a rank has of one block.
struct BlockTally
{
  Index3 corner{};
  int count = 0;
  std::vector<Interval> ranges{};

  auto fields() { return std::tie(corner, count, ranges); }
};

/// One block among the figures of its run.
struct Entry
{
  Box voxels;
  BlockFigures* figures;
  Index place;

  BlockTally tally() const
  {
    return { voxels.origin, figures->counts[place],
      mapped(figures->ranges, [&](const std::vector<Interval>& ranges) { return ranges[place]; }) };
  }

  void include(const BlockTally& other) const
  {
    figures->counts[place] += other.count;
    for (std::size_t channel = 0; channel < other.ranges.size(); ++channel)
    {
      figures->ranges[channel][place].include(other.ranges[channel]);
    }
  }

  void giveUp() const { figures->counts[place] = 0; }
};

/// By their first voxels.
using Entries = std::map<Index3, Entry>;

/// Gives the blocks that reach beyond their parts, each once.
Entries joinHere(std::vector<BoxPart>& parts)
{
  std::vector<std::pair<const BoxPart*, BlockRun*>> runs;
  for (BoxPart& part : parts)
  {
    for (BlockRun& run : part.runs)
    {
      runs.emplace_back(&part, &run);
    }
  }
  std::vector<std::vector<Entry>> ofRuns(runs.size());
  forEachTile(Backend::Cpu, static_cast<Index>(runs.size()), {},
    [&](Index tile, Stage& stage)
    {
      const auto [part, run] = runs[tile];
      BlockFigures& figures = run->joined.emplace(part->figuresOf(run->blocks, stage));
      for (Index place = 0; place < run->blocks.count(); ++place)
      {
        const Box voxels = part->boxOf(run->blocks.first + place);
        if (!anyOf(part->owned, [&](const Box& box) { return box.contains(voxels); }))
        {
          ofRuns[tile].push_back({ voxels, &figures, place });
        }
      }
    });
  Entries drawn;
  for (const Entry& entry : flattened(ofRuns))
  {
    if (const auto [first, isNew] = drawn.try_emplace(entry.voxels.origin, entry); !isNew)
    {
      first->second.include(entry.tally());
      entry.giveUp();
    }
  }
  return drawn;
}

/// For each other rank, the tallies of the blocks that reach into its pieces.
std::vector<Message> messagesOf(const Entries& drawn, const BlockOwnership& ownership)
{
  const std::vector<Entry> entries = mapped(drawn, [](const auto& named) { return named.second; });
  std::vector<std::set<std::size_t>> reaching(ownership.ranks.count());
  for (const auto& [entry, piece] :
    overlapsBetween(mapped(entries, &Entry::voxels), mapped(ownership.pieces, &OwnedPiece::real)))
  {
    if (const int rank = rankOf(ownership.pieces[piece].grid); rank != kHere)
    {
      reaching[rank].insert(entry);
    }
  }
  std::vector<Message> toEach(reaching.size());
  for (std::size_t rank = 0; rank < reaching.size(); ++rank)
  {
    if (!reaching[rank].empty())
    {
      toEach[rank].put(mapped(reaching[rank], [&](std::size_t at) { return entries[at].tally(); }));
    }
  }
  return toEach;
}

} // namespace

void joinSharedBlocks(std::vector<BoxPart>& parts, const BlockOwnership& ownership)
{
  Entries drawn = joinHere(parts);
  const Ranks& ranks = ownership.ranks;
  if (!ranks.areSeveral())
  {
    return;
  }
  std::vector<Message> fromEach = ranks.exchange(messagesOf(drawn, ownership));
  for (int rank = 0; rank < ranks.count(); ++rank)
  {
    using Tallies = std::vector<BlockTally>;
    for (const BlockTally& tally :
      fromEach[rank].size() > 0 ? fromEach[rank].take<Tallies>() : Tallies())
    {
      const auto own = drawn.find(tally.corner);
      if (own != drawn.end() && rank < ranks.rank())
      {
        own->second.giveUp();
        drawn.erase(own);
      }
      else if (own != drawn.end())
      {
        own->second.include(tally);
      }
    }
  }
}

} // namespace vkern
