#include "vtkZFPWriter.h"

#include "ArraySource.h"
#include "Draft.h"
#include "Running.h"
#include "Volume.h"
#include "runtime/Error.h"
#include "vtkOnDemandArray.h"
#include "zfp/BitCopy.h"
#include "zfp/Chunks.h"
#include "zfp/Compress.h"
#include "zfp/StreamHeader.h"

#include <vtkDataObject.h>
#include <vtkObjectFactory.h>

namespace vkern
{
namespace
{

/// ZFP has only four types. Other integers are written as the next of those, with their values.
class WidenedSource : public Source
{
public:
  WidenedSource(std::shared_ptr<const Source> narrow, ScalarType type)
    : Source({ type, narrow->shape().size })
    , narrow_(std::move(narrow))
  {
  }

  Index storedBytes() const override { return narrow_->storedBytes(); }
  double bytesPerCoreSecond() const override { return narrow_->bytesPerCoreSecond(); }

  Components read(const Box& box, Stage& stage) const override
  {
    return stage.input(
      shape().withSize(box.size), [&](const Components& values) { readInto(box, stage, values); });
  }

  void readInto(const Box& box, Stage& /*stage*/, const Components& destination) const override
  {
    Stage host(Backend::Cpu);
    const View narrow = narrow_->read(box, host).front();
    visitAmong<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::uint32_t,
      std::uint64_t>(narrow.type,
      [&](auto zero)
      {
        using From = decltype(zero);
        using To = std::conditional_t<(sizeof(From) < 4), std::int32_t, std::int64_t>;
        forEachRow<From, To>(narrow, destination.front(),
          [](const From* from, Index fromStride, To* to, Index toStride, Index count)
          {
            for (Index x = 0; x < count; ++x)
            {
              to[x * toStride] = from[x * fromStride]; // NOLINT(bugprone-signed-char-misuse)
              if (std::is_unsigned_v<From> && to[x * toStride] < 0)
              {
                throw InputError(
                  "a zfp stream holds no integers beyond 2^63. Save the array as .vkh5");
              }
            }
          });
      });
  }

private:
  std::shared_ptr<const Source> narrow_;
};

std::shared_ptr<const zfp::CompressedArray> streamOf(
  const VolumeArray& array, const Progress& progress)
{
  const ArrayPiece& piece = array.pieces.front();
  if (const bool hasBlocks = array.pieces.size() > 1;
    hasBlocks || piece.array->GetNumberOfComponents() > 1)
  {
    throw InputError("'" + array.name + "' has several " + (hasBlocks ? "blocks" : "components") +
      ", and a zfp stream holds one. Save it as .vkh5, or apply Extract " +
      (hasBlocks ? "Block" : "Component") + " first");
  }
  if (piece.blanks.flags)
  {
    throw InputError(
      "'" + array.name + "' has blanked entries, which a zfp stream cannot mark. Save it as .vkh5");
  }
  const StoredForm stored = confirmedFormOf(piece.array, piece.size);
  if (auto compressed = std::dynamic_pointer_cast<const zfp::CompressedArray>(stored.source))
  {
    if (zfp::isBare(*compressed, 0))
    {
      return compressed;
    }
    if (!compressed->coding(0).parameters.isReversible)
    {
      throw InputError("'" + array.name +
        "' needs masks or corrections, which a zfp stream cannot hold. Save it as .vkh5, or apply "
        "ZFP Decompress first to save its values without loss");
    }
  }
  std::shared_ptr<const Source> values = sourceOf(piece.array, piece.size);
  const ScalarType type = values->shape().type;
  if (!isFloating(type) && type != ScalarType::Int32 && type != ScalarType::Int64)
  {
    values = std::make_shared<WidenedSource>(
      values, sizeOf(type) < 4 ? ScalarType::Int32 : ScalarType::Int64);
  }
  return zfp::compress({ { values } }, { zfp::Mode::Lossless }, Backend::Auto, progress)
    .front()
    .array;
}

} // namespace
} // namespace vkern

vtkStandardNewMacro(vtkZFPWriter);

void vtkZFPWriter::WriteTo(const std::string& path, vtkDataObject* data)
{
  namespace zfp = vkern::zfp;
  const auto copy = vtk::TakeSmartPointer(data->NewInstance());
  const auto array = vkern::streamOf(
    vkern::selectArray(vkern::copyVolume(data, copy), this, 0, "Array"), vkern::progressOf(this));
  const vkern::Shape& shape = array->shape();
  const zfp::StreamHeader header = this->Header
    ? zfp::StreamHeader::of(
        zfp::StreamFormat::of(shape.type, shape.size, array->coding(0).parameters))
    : zfp::StreamHeader{};
  vkern::writeStream(path,
    [&](std::ostream& file)
    {
      // Only the word that the last tile began waits for the next.
      std::vector<zfp::StreamWord> words(std::begin(header.words), std::end(header.words));
      vkern::Index bits = header.bits;
      const auto flush = [&](vkern::Index count)
      {
        file.write(reinterpret_cast<const char*>(words.data()),
          count * vkern::Index{ sizeof(zfp::StreamWord) });
      };
      for (const zfp::CompressedArray::Tile& tile : array->tilesFor(vkern::Backend::Gpu))
      {
        const zfp::RecordList blocks = array->blocksIn(tile.box, 0).stream;
        words.resize(zfp::bytesWithSpare(bits + blocks.bits()) / sizeof(zfp::StreamWord));
        zfp::appendBits(words.data(), bits, blocks.words(), 0, blocks.bits());
        bits += blocks.bits();
        flush(bits / zfp::kStreamWordBits);
        words.front() = words[bits / zfp::kStreamWordBits];
        bits %= zfp::kStreamWordBits;
      }
      flush(bits > 0 ? 1 : 0);
    });
}
