// A .zfp file: its header, the search for its blocks, and their decoding.
#include "Fuzz/Fuzzing.h"
#include "runtime/Error.h"
#include "zfp/Chunks.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count)
{
  using namespace vkern;
  const zfp::StreamBytes file = fuzzing::Input(bytes, count).stream(static_cast<Index>(count));
  try
  {
    const zfp::StreamHeader header = zfp::StreamHeader::read(file.data(), file.count());
    const zfp::StreamFormat& format = header.format;
    const zfp::CodedBlocks blocks{ zfp::parseBlocks(file, header.bits, format).blocks, {} };
    fuzzing::decodeSome(*zfp::arrayOf({ format.type, format.size }, format.parameters(), blocks));
  }
  catch (const InputError&)
  {
    return 0;
  }
  return 0;
}
