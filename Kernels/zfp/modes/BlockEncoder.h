// Codes one piece in ZFP's blocks, and measures its errors.
#pragma once

#include "encoding/BlockAlignedPiece.h"
#include "encoding/SlabEncoder.h"
#include "zfp/modes/BlockPlan.h"

namespace vkern::zfp
{

class BlockEncoder : public SlabEncoder
{
public:
  BlockEncoder(BlockAlignedPiece aligned, BlockPlan plan);

  /// Returns the work of coding `size` values that lie in the piece's parts.
  static Workload workloadOf(
    const BlockAlignedPiece& aligned, const BlockPlan& plan, const Index3& size);

  /// Codes all of the piece from its parts, on Gpu or Cpu.
  void encodeAll(Backend backend, const Progress& progress);

  Box boxFor(const Box& slab) const override;
  Backend encode(const Box& slab, const Piece& values, Backend backend) override;
  Index storedBytes() const override { return array_->storedBytes(); }
  CompressedPiece finish() override;

private:
  using Tiles = std::vector<CompressedArray::Tile>;

  /// Returns the segments that start in `slab`, joined into tiles for the GPU.
  Tiles tilesIn(const Box& slab) const;
  Tiles segmentsOf(const CompressedArray::Tile& tile) const;

  /// The tiles make up `boxes`.
  void encodeTiles(
    const Tiles& tiles, const std::vector<Box>& boxes, Backend backend, const Progress& progress);

  BlockAlignedPiece aligned_;
  BlockPlan plan_;
  std::shared_ptr<CompressedArray> array_;
  Tiles gpuTiles_;
  Tiles cpuTiles_;
  Comparison comparison_;
};

} // namespace vkern::zfp
