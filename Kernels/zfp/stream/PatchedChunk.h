// A chunk of a ZFP array that libzfp alone cannot decode, with all that is needed to decode it:
//
//   CRC-32 | type | zfp header | error guarantee | stream | lengths of the patches | patches
//
// docs/vkh5.md has the exact layout.
#pragma once

#include "core/ByteCursor.h"
#include "zfp/codec/Codec.h"
#include "zfp/stream/StreamParser.h"

namespace vkern::zfp
{

struct PatchedChunk
{
  /// Throws InputError unless the checksum matches and the blocks can be decoded.
  static PatchedChunk parse(const PaddedBytes& stored);

  /// Returns the bytes between the checksum and the stream. Chunks with equal ones decode alike.
  Bytes header() const;
  Bytes stored() const;

  /// Writes the values to contiguous host memory, on the calling thread.
  void decodeInto(void* values) const;

  Coding coding() const { return { format.parameters(), guarantee }; }

  ScalarType type; // of the values, whereas the format has the type in which they are coded
  StreamFormat format;
  std::optional<ErrorGuarantee> guarantee{};
  CodedBlocks blocks{};
};

} // namespace vkern::zfp
