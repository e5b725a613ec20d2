// The chunks of a Pyramid dataset, which stay in the file until they are decoded.
#pragma once

#include "IO/Vkh5/Vkh5Chunks.h"
#include "pyramid/ChunkStore.h"
#include "pyramid/format/StoredChunk.h"

#include <optional>

namespace vkern::vkh5
{

/// Returns the header that a chunk must have.
pyramid::ChunkHeader headerOf(const ChunkGrid& grid, Index chunk, const pyramid::Coding& coding);

class PyramidChunks : public pyramid::ChunkStore
{
public:
  /// Takes the codings from the headers of the chunks at `position`.
  PyramidChunks(const h5::Dataset& dataset, const ChunkedShape& shape, const Index3& position);

  /// Adds the chunks that `box` touches. No other thread may be using the store.
  void locate(const h5::Dataset& dataset, const Box& box) { chunks_.locate(dataset, shape_, box); }

  const std::vector<pyramid::Coding>& codings() const { return codings_; }

  Index storedBytesOf(int component, Index chunk) const override;
  pyramid::ChunkBytes read(int component, Index chunk, int level) const override;
  pyramid::ComponentRanges ranges() const override;
  [[noreturn]] void refuse(const std::string& fault) const override { chunks_.refuse(fault); }

private:
  struct Start;

  pyramid::StoredChunk parse(Index number, Index count) const;
  Start readStart(int component, Index chunk, int level) const;

  ChunkedShape shape_;
  FileChunks chunks_;
  std::vector<pyramid::Coding> codings_;
  ValueRanges whole_;
  std::optional<FileChunks> rangeTable_;
  mutable Cache::Items cached_;
};

} // namespace vkern::vkh5
