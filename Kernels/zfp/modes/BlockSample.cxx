#include "zfp/modes/BlockSample.h"

#include "core/Overlaps.h"
#include "encoding/BlockAlignedPiece.h"
#include "zfp/storage/CompressedArray.h"

#include <cstring>
#include <map>

namespace vkern::zfp
{
namespace
{

using Bytes = std::vector<std::byte>;

constexpr Index kSide = Source::kGrain;
constexpr Index kMaxRounds = 8;
constexpr Index kStretch = 16;

// The codec's index describes this many blocks at once, and in mostly empty data it is a good part
// of the size. So they are drawn together.
constexpr Index kRunBlocks = kGroupBlocks;

double quotient(Index dividend, Index divisor)
{
  return static_cast<double>(dividend) / static_cast<double>(divisor);
}

/// Reads a block into place `step` of a run, and pads one that the array's edge cuts as ZFP does.
void readBlock(const Source& source, Index block, std::byte* run, Index step, Stage& stage)
{
  const Index3& size = source.shape().size;
  Box whole{ unflatten(block, blocksOf(size)), {} };
  int along = 0; // the first axis that is longer than one
  for (int axis = 2; axis >= 0; --axis)
  {
    whole.origin[axis] *= kSide;
    whole.size[axis] = size[axis] > 1 ? kSide : 1;
    along = size[axis] > 1 ? axis : along;
  }
  whole.size[along] = kSide;
  Shape runShape = source.shape().withSize(whole.size);
  runShape.size[along] *= kRunBlocks;
  Box inRun{ {}, whole.size };
  inRun.origin[along] = step * kSide;

  const Components values = crop(interleaved(run, runShape), inRun);
  const Box inside = whole.intersection({ {}, size });
  source.readInto(inside, stage, crop(values, { {}, inside.size }));
  stage.finish();
  for (int axis = 0; axis < 3; ++axis)
  {
    const auto layer = [&](Index place)
    {
      Box box{ {}, whole.size };
      box.origin[axis] = place;
      box.size[axis] = 1;
      return crop(values, box);
    };
    for (Index place = inside.size[axis]; place < whole.size[axis]; ++place)
    {
      copy(layer(place == kSide - 1 ? 0 : inside.size[axis] - 1), layer(place));
    }
  }
}

/// Runs of blocks one after the other, with a flag for each tuple.
struct Stack
{
  Bytes values;
  Bytes flags;
};

/// For pieces with one number of dimensions. In mostly constant data a few blocks make up
/// most of the size, so it draws further rounds there, and keeps the runs of them that vary.
class Sampler
{
public:
  void add(const Piece& piece)
  {
    shape_ = piece.values->shape();
    dims_ = dimsOf(shape_.size);
    tuples_ += product(shape_.size);
    firstBlocks_.push_back(firstBlocks_.back() + product(blocksOf(shape_.size)));
    pieces_.push_back(piece);
    blankBits_ |= piece.blanks.bits;
  }

  void draw(double share, std::vector<Stratum>& strata) const
  {
    const Index all = ceilDiv(firstBlocks_.back(), kRunBlocks);
    const Index count = shareOf(all, share);
    const Index rounds = std::min(all / count, kMaxRounds);
    Stack varied;
    Stack constant;
    Index drawn = 0;
    double variedRuns = 0; // with each counted by how much of it varies
    for (Index round = 0;
      round < rounds && 2 * variedRuns < static_cast<double>(count) && runsIn(varied) < 2 * count;
      ++round, drawn += count)
    {
      const Stack stack = read(spreadOver(all, count, round, rounds));
      for (Index run = 0; run < count; ++run)
      {
        const double variety = varietyOf(stack, run);
        variedRuns += variety;
        if (variety > 0 || round == 0)
        {
          append(stack, run, variety > 0 ? varied : constant);
        }
      }
    }
    const double variedShare = quotient(runsIn(varied), drawn);
    addStratum(std::move(varied), variedShare, strata);
    addStratum(std::move(constant), 1 - variedShare, strata);
  }

private:
  Index runTuples() const { return kRunBlocks << 2 * dims_; }
  Index runBytes() const { return runTuples() * shape_.tupleBytes(); }
  Index runsIn(const Stack& stack) const
  {
    return static_cast<Index>(stack.flags.size()) / runTuples();
  }

  Stack read(const std::vector<Index>& runs) const
  {
    const auto count = static_cast<Index>(runs.size());
    Stack stack{ Bytes(count * runBytes()), Bytes(count * runTuples()) };
    forEachTile(Backend::Cpu, count, {},
      [&](Index run, Stage& stage)
      {
        for (Index step = 0; step < kRunBlocks; ++step)
        {
          const Index block = (runs[run] * kRunBlocks + step) % firstBlocks_.back();
          readInto(stack, run, step, block, stage);
        }
      });
    return stack;
  }

  void readInto(Stack& stack, Index run, Index step, Index block, Stage& stage) const
  {
    const auto first = std::upper_bound(firstBlocks_.begin(), firstBlocks_.end(), block) - 1;
    const Piece& piece = pieces_[first - firstBlocks_.begin()];
    readBlock(*piece.values, block - *first, &stack.values[run * runBytes()], step, stage);
    if (const auto flags = piece.flags())
    {
      readBlock(*flags, block - *first, &stack.flags[run * runTuples()], step, stage);
    }
  }

  /// The share of a run's short stretches that hold more than one value.
  double varietyOf(const Stack& stack, Index run) const
  {
    Index varied = 0;
    for (Index tuple = run * runTuples(); tuple < (run + 1) * runTuples(); tuple += kStretch)
    {
      const auto repeats = [&](const Bytes& bytes, Index width)
      {
        const std::byte* first = &bytes[tuple * width];
        return std::memcmp(first, first + width, (kStretch - 1) * width) == 0;
      };
      varied += !(repeats(stack.values, shape_.tupleBytes()) && repeats(stack.flags, 1));
    }
    return quotient(varied * kStretch, runTuples());
  }

  void append(const Stack& from, Index run, Stack& to) const
  {
    const auto values = from.values.begin() + run * runBytes();
    const auto flags = from.flags.begin() + run * runTuples();
    to.values.insert(to.values.end(), values, values + runBytes());
    to.flags.insert(to.flags.end(), flags, flags + runTuples());
  }

  /// `share` is that of all blocks for which the stack stands.
  void addStratum(Stack stack, double share, std::vector<Stratum>& strata) const
  {
    const Index blocks = runsIn(stack) * kRunBlocks;
    if (blocks == 0)
    {
      return;
    }
    Index3 size{ 1, 1, 1 };
    std::fill_n(size.begin(), dims_, kSide);
    size[0] *= kRunBlocks;
    size[dims_ - 1] *= runsIn(stack);
    Stratum& stratum =
      strata.emplace_back(stratumOf(std::move(stack.values), shape_.withSize(size)));
    stratum.byteWeight = share * quotient(firstBlocks_.back(), blocks);
    stratum.errorWeight = share * quotient(tuples_, product(size));
    if (blankBits_ != 0)
    {
      const auto flags = std::make_shared<Bytes>(std::move(stack.flags));
      stratum.piece.blanks = { reinterpret_cast<const std::uint8_t*>(flags->data()), blankBits_ };
      stratum.flags = flags;
    }
  }

  std::vector<Piece> pieces_;
  std::vector<Index> firstBlocks_{ 0 }; // of each piece, and last their total
  Index tuples_ = 0;
  Shape shape_;
  int dims_ = 1;
  std::uint8_t blankBits_ = 0;
};

/// Returns the shares of the blocks and of the values on this rank that no other piece counts.
std::pair<double, double> countedSharesOf(
  const std::vector<Piece>& pieces, const std::vector<PieceExtent>& extents)
{
  const Box whole = boundsOf(mapped(extents, &PieceExtent::all));
  std::array<Index, 2> blocks{};
  std::array<Index, 2> values{};
  for (std::size_t index = 0; index < extents.size(); ++index)
  {
    const Source& source = *pieces[index].values;
    if (source.rank() != kHere)
    {
      continue;
    }
    for (const Box& box : extents[index].owned)
    {
      blocks[0] +=
        product(blocksOf(blocksStartingIn(box.relativeTo(whole.origin), whole.size).size));
      values[0] += product(box.size);
    }
    blocks[1] += product(blocksOf(source.shape().size));
    values[1] += product(source.shape().size);
  }
  return blocks[1] > 0 ? std::pair(quotient(blocks[0], blocks[1]), quotient(values[0], values[1]))
                       : std::pair(1.0, 1.0);
}

} // namespace

std::vector<Stratum> sampleBlocks(
  const std::vector<Piece>& pieces, const std::vector<PieceExtent>& extents, double share)
{
  std::vector<Stratum> strata;
  std::map<int, Sampler> samplers;
  for (const Piece& piece : pieces)
  {
    if (piece.values->rank() == kHere)
    {
      share > 0.5 ? strata.push_back({ piece })
                  : samplers[dimsOf(piece.values->shape().size)].add(piece);
    }
  }
  for (const auto& [dims, sampler] : samplers)
  {
    sampler.draw(share, strata);
  }
  const auto [ofBlocks, ofValues] = countedSharesOf(pieces, extents);
  for (Stratum& stratum : strata)
  {
    stratum.byteWeight *= ofBlocks;
    stratum.errorWeight *= ofValues;
  }
  return strata;
}

} // namespace vkern::zfp
