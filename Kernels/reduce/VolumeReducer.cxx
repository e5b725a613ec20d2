#include "reduce/VolumeReducer.h"

#include "reduce/ReductionKernels.h"

namespace vkern::reduce
{

VolumeReducer::VolumeReducer(const std::vector<Volume>& volumes)
{
  Index firstPlace = 0;
  for (const Volume& whole : volumes)
  {
    for (const RankBox& share : filtered(whole.shares(), &RankBox::isHere))
    {
      const Volume volume = whole.restrictedTo(share.box);
      locals_.push_back({ volume, shortcutFor(volume), share.box.origin, whole.size, firstPlace });
      for (const Piece& piece : volume.pieces)
      {
        const Index bytes = piece.values->shape().withSize(piece.box.size).bytes();
        workload_.include(piece.values->workload(locals_.back().shortcut ? 0 : bytes));
      }
    }
    firstPlace += product(whole.size);
  }
}

std::vector<VolumeTile> VolumeReducer::tilesOn(Backend backend, const Fills& fills) const
{
  std::vector<VolumeTile> tiles;
  for (const LocalVolume& local : locals_)
  {
    for (std::size_t index = 0; !local.shortcut && index < local.volume.pieces.size(); ++index)
    {
      const Piece& piece = local.volume.pieces[index];
      const Source& source = *piece.values;
      const auto reader = std::make_shared<const OperandReader>(piece, fills);
      const Tiling tiling = reader->liesOnDevice() && backend == Backend::Gpu
        ? Tiling(source.shape().size, 1, kMaxTileValues)
        : tilesFor(backend, source.shape(), source.grain());
      for (Index tile = 0; tile < tiling.count(); ++tile)
      {
        if (const Box box = tiling[tile].intersection(piece.box); !box.isEmpty())
        {
          tiles.push_back({ &local, box.movedBy(piece.origin), reader, piece.origin });
        }
      }
    }
  }
  return tiles;
}

} // namespace vkern::reduce
