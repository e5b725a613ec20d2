// A .zfp file or a chunk of H5Z-ZFP: its header, the search for its blocks, and their decoding.
#include "Fuzz/Fuzzing.h"
#include "core/Error.h"
#include "hdf5/FilterClass.h"
#include "zfp/stream/Stream4D.h"
#include "zfp/stream/StreamReading.h"

namespace
{

using namespace vkern;

/// Decodes the stream's last corner in both ways, which must agree.
void decode4D(const PaddedBytes& file, const zfp::StreamHeader& header)
{
  const zfp::StreamFormat& format = header.format;
  const zfp::Index4 size{ format.size[0], format.size[1], format.size[2], format.fourthLength };
  constexpr Index kSide = 6;
  std::vector<std::uint64_t> inOnePass(kSide * kSide * kSide * kSide);
  std::vector<std::uint64_t> byRows = inOnePass;
  zfp::Window4D window{ {}, {}, { 1, kSide, kSide * kSide, kSide * kSide * kSide },
    inOnePass.data() };
  for (int axis = 0; axis < 4; ++axis)
  {
    window.size[axis] = std::min(size[axis], kSide);
    window.origin[axis] = size[axis] - window.size[axis];
  }
  zfp::Stream4D stream(file, header.bits, format);
  stream.decode(window);
  window.data = byRows.data();
  for (const Index row : stream.findRows(window))
  {
    stream.decodeRow(row, window);
  }
  if (inOnePass != byRows)
  {
    std::abort();
  }
}

/// Takes the input as a zfp header in the values of H5Z-ZFP, followed by a chunk.
void decodeAsChunk(const PaddedBytes& file)
{
  constexpr Index kHeaderBytes = 20;
  constexpr Index kMostBytes = 1 << 20;
  unsigned values[1 + kHeaderBytes / sizeof(unsigned)] = {};
  std::memcpy(values + 1, file.data(), kHeaderBytes);
  Buffer decoded;
  hdf5::tryDecoding(hdf5::kZfpFilter, values, std::size(values), file.data() + kHeaderBytes,
    std::max<Index>(file.count() - kHeaderBytes, 0),
    [&](Index bytes)
    {
      return bytes <= kMostBytes ? (decoded = allocate(bytes)).get() : throw InputError("large");
    });
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count)
{
  const PaddedBytes file = fuzzing::Input(bytes, count).stream(static_cast<Index>(count));
  decodeAsChunk(file);
  try
  {
    const zfp::StreamHeader header = zfp::StreamHeader::read(file.data(), file.count(), 4);
    if (header.format.dims == 4)
    {
      decode4D(file, header);
      return 0;
    }
    constexpr Index kStretchBits = 64; // so that even a small file has several
    fuzzing::decodeSome(
      *zfp::readStream(file, header.bits, header.format, header.format.size, kStretchBits).array);
  }
  catch (const InputError&)
  {
    return 0;
  }
  return 0;
}
