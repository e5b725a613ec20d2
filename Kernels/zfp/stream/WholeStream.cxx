#include "zfp/stream/WholeStream.h"

#include <map>

namespace vkern::zfp
{
namespace
{

constexpr Index kValuesPerStretch = 1 << 20;
constexpr int kMaxStretchesAtOnce = 16;

struct Contribution
{
  Box blocks; // counted in blocks
  RecordList records;

  auto fields() { return std::tie(blocks, records); }
};

std::vector<Contribution> contributionsTo(const Box& stretch, const std::vector<StreamPart>& here)
{
  std::vector<Contribution> parts;
  for (const StreamPart& piece : here)
  {
    for (const Box& given : piece.blocks)
    {
      if (const Box box = given.intersection(stretch); !box.isEmpty())
      {
        parts.push_back({ { blocksOf(box.origin), blocksOf(box.size) },
          piece.array->blocksIn(box.relativeTo(piece.origin), 0).stream });
      }
    }
  }
  return parts;
}

RecordList interleaved(const std::vector<Contribution>& parts, const Index3& blocksInAll)
{
  std::map<Index, std::pair<const Contribution*, Index>> rows; // by their first blocks
  for (const Contribution& part : parts)
  {
    const Index3& size = part.blocks.size;
    for (Index row = 0; row < size[1] * size[2]; ++row)
    {
      const Index3 first = plus({ 0, row % size[1], row / size[1] }, part.blocks.origin);
      rows[flatten(first, blocksInAll)] = { &part, row };
    }
  }
  RecordList whole;
  for (const auto& [first, row] : rows)
  {
    const Index count = row.first->blocks.size[0];
    whole.append(row.first->records, row.second * count, count);
  }
  return whole;
}

} // namespace

void forEachStretch(const std::vector<StreamPart>& here, const Index3& size, const Ranks& ranks,
  const std::function<void(const RecordList&)>& take)
{
  const Tiling stretches(size, kBlockSide, kValuesPerStretch);
  std::vector<std::vector<Contribution>> gathered; // of the next stretches, one for each thread
  const Index atOnce = std::min(threadCount(), kMaxStretchesAtOnce);
  for (Index stretch = 0; stretch < stretches.count(); ++stretch)
  {
    if (stretch % atOnce == 0)
    {
      gathered.resize(std::min(atOnce, stretches.count() - stretch));
      forEachTile(Backend::Cpu, static_cast<Index>(gathered.size()), {},
        [&](Index next, Stage& /*stage*/)
        { gathered[next] = contributionsTo(stretches[stretch + next], here); });
    }
    std::vector<Contribution>& parts = gathered[stretch % atOnce];
    std::vector<Message> toEach(ranks.count());
    if (ranks.rank() != 0)
    {
      toEach.front().put(parts);
    }
    std::vector<Message> fromEach = ranks.exchange(std::move(toEach));
    for (int rank = 1; ranks.rank() == 0 && rank < ranks.count(); ++rank)
    {
      for (Contribution& part : fromEach[rank].take<std::vector<Contribution>>())
      {
        parts.push_back(std::move(part));
      }
    }
    if (ranks.rank() == 0)
    {
      parts.size() == 1 ? take(parts.front().records) : take(interleaved(parts, blocksOf(size)));
    }
  }
}

} // namespace vkern::zfp
