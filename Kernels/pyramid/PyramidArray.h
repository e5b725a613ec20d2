// A whole array as coded chunks, wherever those lie.
#pragma once

#include "core/ChunkGrid.h"
#include "encoding/EncodedSource.h"
#include "pyramid/ChunkStore.h"
#include "pyramid/Codec.h"

namespace vkern::pyramid
{

/// Reading a box decodes only the chunks that it touches, and of those with three axes only the
/// planes near it.
class PyramidArray : public EncodedSource
{
public:
  static constexpr std::string_view kEncoding = "Pyramid";

  /// Takes one coding for each component.
  PyramidArray(
    const Shape& shape, std::vector<Coding> codings, std::shared_ptr<const ChunkStore> store);

  static ChunkGrid chunksOf(const Index3& size);

  /// Returns the tiles of whole chunks in which to write or read a box that starts at a chunk. Its
  /// values lie in `space`.
  Tiling tilesFor(Backend backend, const Index3& size, Space space) const;

  /// Returns the GPU memory that writing a tile takes.
  Index deviceBytesFor(const Index3& size) const;

  /// Codes a box of whole chunks into `store`, and returns what it will decode to. `values` and
  /// `exact` are as in Encoding.
  Components write(const Box& box, const Components& values, const Components& exact, Stage& stage,
    MemoryChunks& store) const;

  const ChunkGrid& chunks() const { return chunks_; }
  const Coding& coding(int component) const { return codings_[component]; }
  const ChunkStore& store() const { return *store_; }

  /// Returns what all components of a chunk add to storedBytes().
  Index storedBytesOf(Index chunk) const;

  /// A damaged chunk throws InputError when the stage finishes.
  void readLevelInto(
    int level, const Box& box, Stage& stage, const Components& destination) const override;

  /// Decodes all the chunks with one launch.
  void readStackInto(const std::vector<Box>& boxes, int axis, Stage& stage,
    const Components& destination) const override;

  std::shared_ptr<const BrickRanges> storedRanges(int component) const override;
  int coarsestLevel() const override { return geometry_.levels() - 1; }
  std::string_view encoding() const override { return kEncoding; }
  bool isRounded() const override;
  Index grain() const override { return geometry_.side(); }
  Index storedBytes() const override;
  double bytesPerCoreSecond() const override;
  Components read(const Box& box, Stage& stage) const override;
  void readInto(const Box& box, Stage& stage, const Components& destination) const override;
  Backend expand(const Box& part, const Components& destination, Backend backend,
    const Progress& progress = {}) const override;

private:
  View squeezed(const View& view) const { return withoutUnitAxes(view, shape().size); }
  Index3 squeezed(const Index3& numbers, Index onUnitAxes) const;

  /// Returns the largest needs of any component.
  Capacity capacityFor(const Index3& size) const;

  /// Measures the chunks in `box` that lack ranges, once the ranges have been asked for.
  void measureMissingRanges(const Box& box, const Components& values, Stage& stage) const;

  /// Returns a component's chunks in memory that the stage's kernels can read.
  CodedChunks stageChunks(
    int component, const std::vector<Index>& chunks, int level, Stage& stage) const;

  Geometry geometry_;
  ChunkGrid chunks_;
  std::vector<Coding> codings_;
  std::shared_ptr<const ChunkStore> store_;

  mutable std::mutex mutex_;
  mutable ComponentRanges ranges_;
  mutable std::atomic<bool> hasRanges_{ false };
};

} // namespace vkern::pyramid
