#include "sparse/Compression.h"

#include "sparse/BrickStack.h"
#include "sparse/SparseArray.h"
#include "sparse/Sparsify.h"
#include "sparse/WholeBricks.h"

#include <optional>

namespace vkern::sparse
{
namespace
{

/// A sparse array on its way through the codec: as bricks if they are at least half full, where
/// ZFP gains from all three axes, and otherwise as the row of its values.
class Passage
{
public:
  Passage(const SparseArray& array, const Blanks& blanks, const std::optional<WholeBricks>& whole)
    : array_(array)
    , bits_(blanks.bits)
  {
    const Topology& topology = array.topology();
    if (BrickStack stack(topology);
      whole ? whole->areWorthStacking : 2 * topology.voxels >= stack.bricks() * BrickStack::kVoxels)
    {
      stack_ = std::move(stack);
    }
    if (blanks.flags)
    {
      const Format bytes{ "", ScalarType::UInt8 };
      const PlainSource dense(blanks.flagsOf(array.shape().size));
      const Channel active = gather(topology, dense, bytes, Backend::Cpu);
      const auto flags = arranged(std::make_shared<PlainSource>(active.views()));
      flags_ = { Space::Host, flags->shape().bytes() };
      flags->expand(
        { {}, flags->shape().size }, interleaved(flags_.data(), flags->shape()), Backend::Cpu);
    }
  }

  zfp::Piece toCode() const { return { arranged(array_.values()), { flags_.data(), bits_ } }; }

  CompressedPiece resultOf(const zfp::CompressedPiece& coded) const
  {
    const auto values = stack_ ? stack_->unstacked(coded.array) : coded.array;
    CompressedPiece result{ std::make_shared<SparseArray>(
                              array_.topology(), array_.format(), values),
      coded.comparison, coded };
    if (stack_) // whose padding the codec has measured too
    {
      result.comparison = compare(*array_.values(), *values);
      for (int component = 0; component < array_.format().components; ++component)
      {
        result.comparison.components[component].original =
          coded.comparison.components[component].original;
      }
    }
    result.comparison.include(array_.measureBackground());
    return result;
  }

private:
  std::shared_ptr<const Source> arranged(const std::shared_ptr<const Source>& row) const
  {
    return stack_ ? stack_->stacked(row) : row;
  }

  const SparseArray& array_;
  std::optional<BrickStack> stack_;
  Storage<std::uint8_t> flags_;
  std::uint8_t bits_;
};

} // namespace

Index CompressedPiece::countedBytes() const
{
  return source->storedBytes() -
    (coded.array ? coded.array->storedBytes() - coded.countedBytes : 0);
}

std::vector<CompressedPiece> compress(const std::vector<zfp::Piece>& pieces,
  const zfp::Request& request, Backend backend, const Progress& progress,
  zfp::Arrangement arrangement)
{
  std::vector<CompressedPiece> results(pieces.size());
  std::vector<std::optional<Passage>> passages(pieces.size());
  std::vector<zfp::Piece> toCode = pieces;
  const auto isSparse = [](const zfp::Piece& piece)
  { return dynamic_cast<const SparseArray*>(piece.source.get()); };
  std::optional<WholeBricks> whole;
  if (arrangement.ranks.any(std::any_of(pieces.begin(), pieces.end(), isSparse)))
  {
    whole = wholeBricksOf(pieces, arrangement);
    arrangement.footprints.clear();
  }
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    const std::shared_ptr<const Source>& source = pieces[index].source;
    const auto* array = dynamic_cast<const SparseArray*>(source.get());
    if (array && array->topology().voxels == 0)
    {
      results[index] = { source, array->measure() };
      toCode[index] = { std::make_shared<RemoteSource>(source->shape(), 0) }; // is skipped
    }
    else if (array)
    {
      const Passage& passage = passages[index].emplace(*array, pieces[index].blanks, whole);
      toCode[index] = whole && whole->areWorthStacking
        ? zfp::Piece{ whole->stacks[index], {}, whole->sample }
        : passage.toCode();
    }
  }
  const std::vector<zfp::CompressedPiece> coded =
    zfp::compress(toCode, request, backend, progress, arrangement);
  for (std::size_t index = 0; index < coded.size(); ++index)
  {
    if (const std::optional<Passage>& passage = passages[index]; coded[index].array)
    {
      results[index] = passage
        ? passage->resultOf(coded[index])
        : CompressedPiece{ coded[index].shown, coded[index].comparison, coded[index] };
    }
  }
  return results;
}

} // namespace vkern::sparse
