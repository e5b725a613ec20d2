// A block's start is known only from the end of the one before. But a walk that starts at any bit
// soon lands on a true start by chance, and is right from there on. So each core walks a stretch
// from a guess, and the true walk goes only so far into each as to meet that one.
#include "zfp/stream/StreamReading.h"

namespace vkern::zfp
{
namespace
{

constexpr Index kBlocksPerMark = 64;

struct Mark
{
  Index block;
  Index bit;
};

/// Marks some of the blocks that it passes, and the one that it has reached.
class Walk
{
public:
  Walk(const StreamRuler& ruler, Index start)
    : ruler_(&ruler)
    , marks_{ { 0, start }, { 0, start } }
  {
  }

  const Mark& reached() const { return marks_.back(); }

  void step()
  {
    marks_.back() = { reached().block + 1, ruler_->endOfBlockAt(reached().bit) };
    if (reached().block % kBlocksPerMark == 0)
    {
      marks_.push_back(reached());
    }
  }

  /// Goes on as far as `guess` has, unless it passes that many blocks or `endBit` first.
  void follow(const Walk& guess, Index blocks, Index endBit)
  {
    auto next = guess.marks_.begin();
    for (; reached().bit < std::min(guess.reached().bit, endBit) && reached().block < blocks;
      step())
    {
      next = std::find_if(
        next, guess.marks_.end(), [&](const Mark& mark) { return mark.bit >= reached().bit; });
      if (next->bit == reached().bit)
      {
        const Index before = reached().block - next->block;
        std::transform(next, guess.marks_.end(), std::back_inserter(marks_),
          [&](const Mark& mark) { return Mark{ before + mark.block, mark.bit }; });
        return;
      }
    }
  }

  /// For a block that has been reached.
  Index startOf(Index block) const
  {
    Mark from = *std::prev(std::partition_point(
      marks_.begin(), marks_.end(), [&](const Mark& mark) { return mark.block <= block; }));
    for (; from.block < block; ++from.block)
    {
      from.bit = ruler_->endOfBlockAt(from.bit);
    }
    return from.bit;
  }

private:
  const StreamRuler* ruler_;
  std::vector<Mark> marks_;
};

/// Until it has passed that many blocks, or has reached `endBit`.
Walk walkOnAllCores(
  const StreamRuler& ruler, Index firstBit, Index endBit, Index stretchBits, Index blocks)
{
  auto guesses = generated(ceilDiv(endBit - firstBit, stretchBits),
    [&](Index stretch) { return Walk(ruler, firstBit + stretch * stretchBits); });
  forEachTile(Backend::Cpu, static_cast<Index>(guesses.size()), {},
    [&](Index stretch, Stage& /*stage*/)
    {
      Walk guess = guesses[stretch]; // apart from those of other threads
      const Index end = std::min(guess.reached().bit + stretchBits, endBit);
      while (guess.reached().bit < end)
      {
        guess.step();
      }
      guesses[stretch] = std::move(guess);
    });
  Walk walk(ruler, firstBit);
  for (const Walk& guess : guesses)
  {
    walk.follow(guess, blocks, endBit);
  }
  return walk;
}

} // namespace

ReadStream readStream(const PaddedBytes& bytes, Index firstBit, const StreamFormat& format,
  const Index3& size, Index stretchBits)
{
  const StreamRuler ruler(bytes, firstBit, format);
  const Index blocks = product(blocksOf(format.size));
  const Index most = format.mode.mostBits;
  const Index end =
    std::min(8 * bytes.count(), firstBit + std::min(blocks, 8 * bytes.count() / most + 1) * most);
  // Where all blocks have the shortest length, every guess is then right.
  const Index perCore = roundUp(std::max(ceilDiv(end - firstBit, threadCount()), stretchBits),
    std::max(format.mode.fewestBits, 1));
  std::optional<Walk> walk; // one thread needs none, as it finds the blocks while it takes them
  if (firstBit + perCore < end)
  {
    walk = walkOnAllCores(ruler, firstBit, end, perCore, blocks);
    ruler.require(walk->reached().block >= blocks && walk->startOf(blocks) <= end);
  }

  const auto array = std::make_shared<CompressedArray>(
    Shape{ format.type, size }, format.type, std::vector<Coding>{ { format.parameters() } });
  const std::vector<CompressedArray::Tile> tiles = array->tilesFor(Backend::Cpu);
  const auto adopt = [&](const CompressedArray::Tile& tile, Index start, Stage& stage)
  {
    array->adopt(tile, 0, { ruler.take(start, product(blocksOf(tile.box.size))), {} }, stage);
    return start;
  };
  Index endBit = firstBit;
  if (walk)
  {
    forEachTile(Backend::Cpu, static_cast<Index>(tiles.size()), {},
      [&](Index tile, Stage& stage)
      {
        const Index first = flatten(blocksOf(tiles[tile].box.origin), blocksOf(size));
        adopt(tiles[tile], walk->startOf(first), stage);
      });
    endBit = walk->startOf(blocks);
  }
  else
  {
    Stage host(Backend::Cpu);
    for (const CompressedArray::Tile& tile : tiles)
    {
      endBit = adopt(tile, endBit, host);
      host.finish();
    }
  }
  array->finish();
  return { array, endBit };
}

} // namespace vkern::zfp
