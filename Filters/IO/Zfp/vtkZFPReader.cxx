#include "IO/Zfp/vtkZFPReader.h"

#include "Arrays/MemoryLimit.h"
#include "Arrays/PlainArray.h"
#include "Arrays/vtkOnDemandArray.h"
#include "Core/Execution.h"
#include "Grid/Volume.h"
#include "IO/Zfp/StreamSteps.h"
#include "core/Error.h"
#include "source/JoinedSource.h"
#include "zfp/Compress.h"
#include "zfp/stream/StreamReading.h"

#include <vtkImageData.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>

#include <cstring>
#include <filesystem>
#include <fstream>

namespace
{

namespace zfp = vkern::zfp;

constexpr vkern::Index kMaxHeaderBytes = 19;
constexpr vkern::Index kBytesPerRead = 4 << 20;

vkern::PaddedBytes readStart(const std::string& path, vkern::Index mostBytes)
{
  vkern::PaddedBytes bytes(
    std::min(static_cast<vkern::Index>(std::filesystem::file_size(path)), mostBytes));
  vkern::forEachTile(vkern::Backend::Cpu, vkern::ceilDiv(bytes.count(), kBytesPerRead), {},
    [&](vkern::Index part, vkern::Stage& /*stage*/)
    {
      const vkern::Index first = part * kBytesPerRead;
      if (!std::ifstream(path, std::ios::binary)
            .seekg(first)
            .read(reinterpret_cast<char*>(bytes.data()) + first,
              std::min(kBytesPerRead, bytes.count() - first)))
      {
        throw vkern::InputError(std::strerror(errno));
      }
    });
  return bytes;
}

} // namespace

vtkStandardNewMacro(vtkZFPReader);

zfp::StreamHeader vtkZFPReader::ReadHeader() const
{
  const vkern::PaddedBytes start = readStart(this->FileName, kMaxHeaderBytes);
  if (zfp::StreamHeader::begins(start.data(), start.count()))
  {
    return zfp::StreamHeader::read(start.data(), start.count(), 4);
  }
  zfp::StreamFormat format{
    static_cast<vkern::ScalarType>(std::clamp<int>(this->DataType, INT32, FLOAT64)), 0
  };
  for (; format.dims < 3 && this->Dimensions[format.dims] > 0; ++format.dims)
  {
    format.size[format.dims] = this->Dimensions[format.dims];
  }
  if (format.dims == 0)
  {
    throw vkern::InputError(
      "it has no zfp header. Give its Dimensions, DataType, Mode and that mode's parameter");
  }
  const auto mode = static_cast<zfp::Mode>(std::clamp<int>(this->Mode, EXPERT, LOSSLESS));
  const double parameter = mode == zfp::Mode::FixedRate ? this->Rate
    : mode == zfp::Mode::FixedAccuracy                  ? this->Tolerance
                                                        : this->Precision;
  const zfp::StreamMode unlimited; // for which the zfp tool takes a zero
  format.mode = this->Mode == EXPERT
    ? zfp::StreamMode{ this->Expert[0], this->Expert[1] == 0 ? unlimited.mostBits : this->Expert[1],
        this->Expert[2] == 0 ? unlimited.precision : this->Expert[2],
        std::clamp(this->Expert[3], -2000, 2000) }
    : zfp::StreamMode::of(zfp::parametersOf(mode, parameter, format.type, format.dims));
  return { format };
}

vtkSmartPointer<vtkDataObject> vtkZFPReader::ReadOutline(vtkInformation* information)
{
  const zfp::StreamFormat format = this->ReadHeader().format;
  const vkern::Index3 size = vkern::StreamSteps::shapeOf(format).size;
  if (size[0] > VTK_INT_MAX)
  {
    throw vkern::InputError("its header claims " + std::to_string(size[0]) +
      " values on one axis, and an image holds fewer than 2^31");
  }
  const auto image = vtkSmartPointer<vtkImageData>::New();
  vkern::setExtent(image, { {}, size });
  image->SetOrigin(this->Origin);
  image->SetSpacing(this->Spacing);
  if (information)
  {
    AnnounceTimes(vkern::StreamSteps::timesOf(format), information);
  }
  return image;
}

vtkSmartPointer<vtkDataObject> vtkZFPReader::Read(const vkern::Box& points, vtkInformation* request)
{
  vtkSmartPointer<vtkDataObject> image = this->ReadOutline(nullptr);
  const zfp::StreamHeader header = this->ReadHeader();
  const vkern::Box box = points.intersection(vkern::boxOf(vkern::extentOf(image)));
  vkern::setExtent(image, box);
  if (!box.isEmpty())
  {
    const auto like = vkern::newEmptyArray(
      vkern::vtkTypeOf(header.format.type), this->ArrayName.empty() ? "Values" : this->ArrayName);
    image->GetAttributes(vtkDataObject::POINT)
      ->SetScalars(header.format.dims == 4 ? this->ReadStep(header, box, like, request)
                                           : this->ReadCompressed(header, box, like));
  }
  return image;
}

vtkSmartPointer<vtkDataArray> vtkZFPReader::ReadStep(const zfp::StreamHeader& header,
  const vkern::Box& box, vtkDataArray* like, vtkInformation* request)
{
  vkern::StreamSteps& steps = this->Steps.get(this->FileName, [&]
    { return std::make_shared<vkern::StreamSteps>(readStart(this->FileName, INT64_MAX), header); });
  const auto step =
    static_cast<vkern::Index>(this->StepFor(vkern::StreamSteps::timesOf(header.format), request));
  return vkern::newPlainArray(like, vkern::StreamSteps::shapeOf(header.format).withSize(box.size),
    steps.decode(step, box, vkern::progressOf(this)));
}

vtkSmartPointer<vtkDataArray> vtkZFPReader::ReadCompressed(
  const zfp::StreamHeader& header, const vkern::Box& box, vtkDataArray* like)
{
  const zfp::StreamFormat& format = header.format;
  if (const int padded = format.parameters().blockBits; padded > format.mode.fewestBits)
  {
    vkern::requireMemory("its expert mode may cut blocks short, so they are padded to",
      static_cast<double>(vkern::product(zfp::blocksOf(format.size))) * padded / 8,
      "Code it again without a limit on a block's bits");
  }
  zfp::ReadStream parsed;
  {
    const vkern::PaddedBytes bytes = readStart(this->FileName, INT64_MAX);
    parsed = zfp::readStream(bytes, header.bits, format, format.size);
    // Without a header, this is the only sign of wrong settings.
    if (header.bits == 0 &&
      std::any_of(bytes.data() + vkern::ceilDiv(parsed.endBit, 8), bytes.data() + bytes.count(),
        [](std::uint8_t byte) { return byte != 0; }))
    {
      throw vkern::InputError("it goes on after its last block. Either Dimensions, DataType or the "
                              "mode is not that of the stream, or other data follows it");
    }
  }
  const auto values = vkern::partOf(parsed.array, {}, box);
  return vkern::newOnDemandArray(
    values, rangesOf(*values), like, vkern::usableBackend(this->Backend));
}
