// The chunked datasets of a .vkh5 file. Each has the CRC-32 of its chunks in an attribute, unless
// the chunks hold their own.
#pragma once

#include "IO/Hdf5.h"
#include "core/ChunkGrid.h"
#include "encoding/PaddedBytes.h"
#include "source/Source.h"

namespace vkern::vkh5
{

/// An attribute can hold eight bytes for each of this many chunks.
inline constexpr Index kMaxChunks = 8000;

/// How an array lies in a dataset. The axes are z, y and x, or x alone for a row, and then the
/// components if there are several. In a dataset with a filter, each component has chunks of its
/// own.
struct ChunkedShape
{
  /// Throws InputError unless the dataset holds an array of `size`.
  static ChunkedShape of(
    const h5::Dataset& dataset, const Index3& size, Index mostChunks = kMaxChunks);

  h5::Layout layout() const;
  Index chunkCount() const { return grid.count() * (splitsComponents ? shape.components : 1); }

  /// Returns a chunk's first position. Where components are split, they count fastest in the
  /// chunk's number.
  h5::Dims cornerOf(Index chunk) const;

  /// Returns the numbers of all components' chunks that overlap `box`.
  std::vector<Index> touching(const Box& box) const;

  Shape shape;
  ChunkGrid grid;
  bool isRow;
  bool splitsComponents;
};

/// Writes all chunks. `make` returns the bytes of a chunk, and is called from several threads.
void writeChunks(const h5::Dataset& dataset, const ChunkedShape& shape, const Progress& progress,
  const std::function<PaddedBytes(Index chunk, Stage& stage)>& make);

/// Reads `chunks`, and calls `take` from several threads with each one's index in that list and its
/// verified bytes.
void readChunks(const h5::Dataset& dataset, const ChunkedShape& shape,
  const std::vector<Index>& chunks, const Progress& progress,
  const std::function<void(Index place, const PaddedBytes& bytes)>& take);

/// These do the same for chunks that hold their own checksums, of which there may be any number.
void writeBareChunks(const h5::Dataset& dataset, const ChunkedShape& shape,
  const std::vector<Index>& chunks, const Progress& progress,
  const std::function<PaddedBytes(Index chunk, Stage& stage)>& make);
void readBareChunks(const h5::Dataset& dataset, const ChunkedShape& shape,
  const std::vector<Index>& chunks, const Progress& progress,
  const std::function<void(Index place, const PaddedBytes& bytes)>& take);

/// These write and read the parts of a dataset of bytes, whose attribute Ends tells where each part
/// ends.
void writeParts(const h5::Node& parent, const std::string& name,
  const std::vector<std::vector<std::uint8_t>>& parts);
void readParts(const h5::Dataset& dataset, Index partCount, const std::vector<Index>& parts,
  const std::function<void(Index place, const PaddedBytes& bytes)>& take);

} // namespace vkern::vkh5
