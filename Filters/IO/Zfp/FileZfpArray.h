#pragma once

#include "IO/ChunkwiseSource.h"
#include "encoding/BlockAlignedPiece.h"
#include "zfp/storage/CompressedArray.h"

namespace vkern
{

/// A ZFP array whose streams stay in a file until they are read.
class FileZfpArray : public ChunkwiseSource<EncodedSource>
{
public:
  /// Reads the blocks in a box of the file's array. That box comes from joinableAround().
  using LoadBlocks = std::function<std::shared_ptr<const zfp::CompressedArray>(const Box&)>;

  FileZfpArray(const Shape& shape, const ChunkGrid& chunks, const Box& shown, Index storedBytes,
    const LoadBlocks& load)
    : ChunkwiseSource(shape, chunks, shown, storedBytes,
        [load, size = chunks.size](const Box& box)
        {
          const Box around = joinableAround(box, size);
          return Piece{ load(around), { {}, around.size }, around.origin };
        })
    , loadAll_([load, shown] { return load(shown); })
  {
  }

  /// Returns the streams of a ZFP array in memory, wherever it lies. Returns null for another
  /// source.
  static std::shared_ptr<const zfp::CompressedArray> inMemory(
    const std::shared_ptr<const Source>& source)
  {
    const auto* inFile = dynamic_cast<const FileZfpArray*>(source.get());
    return inFile ? inFile->loadAll_()
                  : std::dynamic_pointer_cast<const zfp::CompressedArray>(source);
  }

  std::string_view encoding() const override { return zfp::CompressedArray::kEncoding; }

private:
  std::function<std::shared_ptr<const zfp::CompressedArray>()> loadAll_;
};

} // namespace vkern
