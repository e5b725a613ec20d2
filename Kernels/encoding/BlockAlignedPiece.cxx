#include "encoding/BlockAlignedPiece.h"

#include "core/Overlaps.h"
#include "encoding/ArrayLayout.h"

namespace vkern
{
namespace
{

constexpr Index kBlockSide = Source::kGrain;

} // namespace

BlockAlignedPieces::BlockAlignedPieces(std::vector<Piece> pieces, const PieceLayout& layout)
{
  const std::vector<PieceExtent>& extents = layout.extents;
  for (const Piece& piece : pieces)
  {
    const bool isHere = piece.values->rank() == kHere;
    aligned_.push_back({ piece.box, piece.values->shape(), std::vector(isHere ? 1 : 0, piece),
      piece.box, { piece.box } });
  }
  if (extents.empty())
  {
    return;
  }
  const ArrayLayout array(pieces, layout);
  const Box& whole = array.whole;

  std::vector<RankBox> rims;
  std::vector<std::size_t> pieceOfRim;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    const auto& [all, real, owned] = extents[index];
    pieces[index].origin = all.origin;
    BlockAlignedPiece& aligned = aligned_[index];
    const bool isHere = !aligned.parts.empty();
    const auto inArray = [&](const Box& box) { return box.relativeTo(whole.origin); };
    aligned = blocksAround(
      { inArray(all), inArray(real), mapped(owned, inArray) }, aligned.shape.withSize(whole.size));
    aligned.parts.assign(
      isHere, pieces[index].intersection(real).relativeTo(plus(aligned.box.origin, whole.origin)));
    for (const Box& rim : without({ aligned.box }, real.relativeTo(whole.origin)))
    {
      rims.push_back({ rim, pieces[index].values->rank() });
      pieceOfRim.push_back(index);
    }
  }
  const std::vector<std::vector<Piece>> found = fetch(array.parts, rims, layout.ranks);
  for (std::size_t rim = 0; rim < rims.size(); ++rim)
  {
    BlockAlignedPiece& aligned = aligned_[pieceOfRim[rim]];
    for (const Piece& part : found[rim])
    {
      aligned.parts.push_back(part.relativeTo(aligned.box.origin));
    }
  }
}

BlockAlignedPiece blocksAround(const PieceExtent& piece, const Shape& shape)
{
  const Box box = joinableAround(roundedOut(piece.all, kBlockSide), shape.size);
  return { box, shape.withSize(box.size), {}, piece.all.relativeTo(box.origin),
    mapped(piece.owned, [&](const Box& owned) { return owned.relativeTo(box.origin); }) };
}

Box joinableAround(const Box& box, const Index3& size)
{
  Box around;
  for (int axis = 0; axis < 3; ++axis)
  {
    // It must keep the array's axes, and so be longer than one wherever that is.
    const Index end = std::min(std::max(box.end(axis), Index{ 2 }), size[axis]);
    around.origin[axis] = std::clamp<Index>(end - 2, 0, box.origin[axis]) / kBlockSide * kBlockSide;
    around.size[axis] = end - around.origin[axis];
  }
  return around;
}

Box blocksStartingIn(const Box& box, const Index3& size)
{
  const auto blocksOn = [&](int axis)
  { return std::pair(roundUp(box.origin[axis], kBlockSide), roundUp(box.end(axis), kBlockSide)); };
  return boxSpanning(blocksOn).intersection({ {}, size });
}

} // namespace vkern
