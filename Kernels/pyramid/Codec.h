// Encodes and decodes boxes of whole chunks, where their memory lies. This is the codec of the
// modes Error Bound and Pointwise Bound, and docs/pyramid.md describes it.
//
// Views and sizes here leave out the array's axes of length one. Calls on the GPU are only queued.
#pragma once

#include "exec/Gpu.h"
#include "pyramid/format/Coding.h"
#include "pyramid/format/Job.h"

namespace vkern::pyramid
{

/// The memory that a box of whole chunks takes.
struct Capacity
{
  Capacity(const Coding& coding, Geometry geometry, const Index3& size);

  Index chunks;
  Index codedBytes; // at most
  Index encoderBytes;
  Index decoderBytes;
};

struct Encoding
{
  /// The values to code, which may have any type. NaN may stand for a value that others should not
  /// be predicted from.
  View values;

  /// The values in the coding's type, without such NaN. They may be `values`.
  View exact;

  /// Unless its data is null, this receives what the chunks will decode to.
  View decoded{};
};

void encode(const Coding& coding, Geometry geometry, const Encoding& encoding,
  const CodedChunks& chunks, void* workspace, gpu::Stream stream);

struct Decoding
{
  Index3 size; // of all the chunks together

  /// Receives every 2^level-th value on each axis, from number `origin` of those on.
  View decoded;
  Index3 origin{};
  int level = 0;

  /// So many threads share each chunk on the CPU. Callers that have several chunks at once do
  /// better to give each thread its own.
  int threads = 1;
};

/// Whatever the bytes are, nothing outside the chunks is read. Each
/// chunk must have at least kSmallestChunkBytes, and be aligned and padded to kChunkAlignment.
void decode(const Coding& coding, Geometry geometry, const Decoding& decoding,
  const CodedChunks& chunks, void* workspace, gpu::Stream stream);

/// Returns how many bytes of a chunk of `size` decode() reads for `level`. It takes the first
/// `count` bytes, padded as for decode(), and returns more than `count` if they do not hold the
/// whole index.
Index bytesForLevel(const Coding& coding, Geometry geometry, const Index3& size, int level,
  const std::uint8_t* start, Index count);

} // namespace vkern::pyramid
