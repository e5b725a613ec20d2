// A whole array as ZFP streams in host memory.
#pragma once

#include "encoding/EncodedSource.h"
#include "zfp/storage/RecordList.h"
#include "zfp/storage/RecordStore.h"

namespace vkern::zfp
{

/// Returns `view` as a stream with `dims` dimensions sees it. The streams of other programs may
/// count axes of length one.
View asCoded(const View& view, const Index3& size, int dims);

/// Holds a stream and its patches for each component. A stream is coded for the shape without its
/// axes of length one. Reading a box decodes only the blocks that the box touches.
class CompressedArray : public EncodedSource
{
public:
  static constexpr std::string_view kEncoding = "ZFP";

  /// Takes one coding for each component. Every tile must be written, and then finish() must be
  /// called.
  CompressedArray(const Shape& shape, ScalarType codedType, std::vector<Coding> codings);

  struct Tile
  {
    Box box;
    Run segments;
    bool keepsDownload = false; // keeps the downloaded memory as the stream, without a copy
  };

  /// Returns the tiles to write. The segments are the same on every back end, and so are the stored
  /// bytes.
  std::vector<Tile> tilesFor(Backend backend) const;

  /// Returns the tiles for values that lie on the GPU. Where the host need not touch the stream,
  /// the usual tiles are joined up to about `bytes` of the coded type.
  std::vector<Tile> tilesOnDevice(Index bytes) const;

  /// Joins consecutive tiles wherever they make a box of at most `mostTuples`.
  static std::vector<Tile> joined(const std::vector<Tile>& small, Index mostTuples);

  /// Codes a tile whose `values` have the coded type. If that type is floating, returns what the
  /// tile will decode to. `exact` is as in Verification, or empty. Different tiles may be written
  /// at the same time.
  Components write(
    const Tile& tile, const Components& values, const Components& exact, Stage& stage);

  /// Takes the place of write() for blocks that are coded already. The stage must be the CPU's.
  void adopt(const Tile& tile, int component, const CodedBlocks& blocks, Stage& stage);
  void finish() { arena_.trim(); }

  ScalarType codedType() const { return codedType_; }
  const Coding& coding(int component) const { return parts_[component].coding; }

  /// These return the component's stream as libzfp reads it, and the size of the patches that the
  /// stream needs.
  std::vector<StreamWord> stream(int component) const;
  Index patchBytes(int component) const { return parts_[component].patches.bits() / 8; }

  /// Returns the records of a box of whole blocks, in the order of a stream of just that box.
  CodedBlocks blocksIn(const Box& box, int component) const;

  std::string_view encoding() const override { return kEncoding; }
  Index storedBytes() const override;
  double bytesPerCoreSecond() const override;
  Components read(const Box& box, Stage& stage) const override;
  void readInto(const Box& box, Stage& stage, const Components& destination) const override;

private:
  struct Part
  {
    Coding coding;
    RecordStore stream;
    RecordStore patches;
  };

  Shape codedShape(const Index3& size) const { return { codedType_, size, shape().components }; }
  View squeezed(const View& view) const
  {
    return asCoded(view, shape().size, coding(0).parameters.dims);
  }

  /// Decodes a box of whole blocks.
  void decodeBlocks(const Box& box, Stage& stage, const Components& destination) const;

  ScalarType codedType_;
  Arena arena_;
  std::vector<Part> parts_;
};

} // namespace vkern::zfp
