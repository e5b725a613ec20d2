// A .zfp file: its header, the search for its blocks, and their decoding.
#include "Fuzz/Fuzzing.h"
#include "core/Error.h"
#include "zfp/stream/StreamReading.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count)
{
  using namespace vkern;
  const PaddedBytes file = fuzzing::Input(bytes, count).stream(static_cast<Index>(count));
  try
  {
    const zfp::StreamHeader header = zfp::StreamHeader::read(file.data(), file.count());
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
