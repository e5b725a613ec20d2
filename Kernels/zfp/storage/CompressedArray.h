// A whole array as ZFP streams in host memory.
#pragma once

#include "encoding/EncodedSource.h"
#include "zfp/storage/RecordList.h"
#include "zfp/storage/RecordStore.h"

namespace vkern::zfp
{

/// How many axes are longer than one, and at least one.
int dimsOf(const Index3& size);

/// `view` of a part of an array of `size`, without the axes on which that has length one.
View withoutUnitAxes(const View& view, const Index3& size);

/// `view` as a stream of `dims` has it. Others' streams may count axes of length one.
View asCoded(const View& view, const Index3& size, int dims);

/// One stream per component, each for the shape without its axes of length one, and its patches.
/// Reading a box decodes only the blocks that it touches.
class CompressedArray : public EncodedSource
{
public:
  static constexpr std::string_view kEncoding = "ZFP";

  /// With one coding per component. Every tile must be written, and then finish() called.
  CompressedArray(const Shape& shape, ScalarType codedType, std::vector<Coding> codings);

  struct Tile
  {
    Box box;
    Run segments;
    bool keepsDownload = false; // as the stream, which saves copying it
  };

  /// The segments are the same on every back end, and so are the stored bytes.
  std::vector<Tile> tilesFor(Backend backend) const;

  /// For values that lie on the GPU. Where the host need not touch the stream, they are those tiles
  /// joined, up to about `bytes` of the coded type.
  std::vector<Tile> tilesOnDevice(Index bytes) const;

  /// Takes the tile in the coded type, and gives what it will decode to if that type is floating.
  /// `exact` is as in Verification, or empty. Different tiles may be written at the same time.
  Components write(
    const Tile& tile, const Components& values, const Components& exact, Stage& stage);

  /// Instead of write(), for blocks that are coded already. The stage is the CPU's.
  void adopt(const Tile& tile, int component, const CodedBlocks& blocks, Stage& stage);
  void finish() { arena_.trim(); }

  ScalarType codedType() const { return codedType_; }
  const Coding& coding(int component) const { return parts_[component].coding; }

  /// The component's stream as libzfp reads it, and the bytes of the patches that it needs.
  std::vector<StreamWord> stream(int component) const;
  Index patchBytes(int component) const { return parts_[component].patches.bits() / 8; }

  /// For a box of whole blocks, in the order of its own stream.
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

  /// For a box of whole blocks.
  void decodeBlocks(const Box& box, Stage& stage, const Components& destination) const;

  ScalarType codedType_;
  Arena arena_;
  std::vector<Part> parts_;
};

} // namespace vkern::zfp
