#include "sparse/Compression.h"

#include "sparse/BrickStack.h"
#include "sparse/SparseArray.h"
#include "sparse/Sparsify.h"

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
  Passage(const SparseArray& array, const Blanks& blanks)
    : array_(array)
    , bits_(blanks.bits)
  {
    const Topology& topology = array.topology();
    if (BrickStack stack(topology); 2 * topology.voxels >= stack.bricks() * BrickStack::kVoxels)
    {
      stack_ = std::move(stack);
    }
    if (blanks.flags)
    {
      const Format bytes{ "", ScalarType::UInt8 };
      const PlainSource dense(
        interleaved(const_cast<std::uint8_t*>(blanks.flags), { bytes.type, array.shape().size }));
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

std::vector<CompressedPiece> compress(const std::vector<zfp::Piece>& pieces,
  const zfp::Request& request, Backend backend, const Progress& progress)
{
  std::vector<CompressedPiece> results(pieces.size());
  std::vector<std::pair<std::size_t, std::optional<Passage>>> passages;
  std::vector<zfp::Piece> toCode;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    const zfp::Piece& piece = pieces[index];
    const auto* array = dynamic_cast<const SparseArray*>(piece.source.get());
    if (array && array->topology().voxels == 0)
    {
      results[index] = { piece.source, array->measure() };
      continue;
    }
    auto& passage = passages.emplace_back(index, std::nullopt).second;
    toCode.push_back(array ? passage.emplace(*array, piece.blanks).toCode() : piece);
  }
  const std::vector<zfp::CompressedPiece> coded = zfp::compress(toCode, request, backend, progress);
  for (std::size_t item = 0; item < coded.size(); ++item)
  {
    const auto& [index, passage] = passages[item];
    results[index] = passage
      ? passage->resultOf(coded[item])
      : CompressedPiece{ coded[item].array, coded[item].comparison, coded[item] };
  }
  return results;
}

} // namespace vkern::sparse
