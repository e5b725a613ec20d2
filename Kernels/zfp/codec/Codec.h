// Encodes and decodes one array component with ZFP, on the back end where its view lies.
//
// `values` must have length one on the axes from Parameters::dims on, and all buffers must lie in
// the same space as `values`. On the host, the calls run on the calling thread. On the device, they
// are queued on `queue`.
#pragma once

#include "core/View.h"
#include "exec/Gpu.h"
#include "zfp/block/Parameters.h"
#include "zfp/guarantee/ErrorGuarantee.h"

#include <optional>

namespace vkern::zfp
{

struct Coding
{
  Parameters parameters;

  /// A guarantee applies only to floating-point types in the lossy modes. Without one, a NaN or an
  /// infinity turns its block into noise.
  std::optional<ErrorGuarantee> guarantee = std::nullopt;
};

/// A directory stores one start offset for each group of this many blocks.
inline constexpr int kGroupBlocks = 32;

/// If a stream's blocks vary in length, its memory must begin and end on a multiple of this size.
inline constexpr int kStreamAlignmentBits = 128;

/// Points to one record per block: either the block's code or its patch. Offsets and lengths count
/// bits for a stream, and bytes for patches.
struct Records
{
  void* data = nullptr;

  /// `starts` holds each group's offset and then the total length, and `lengths` holds each
  /// record's length. Both are null for a fixed-rate stream.
  std::uint64_t* starts = nullptr;
  std::uint16_t* lengths = nullptr;

  /// Returns the size of the directory, which is the buffer that holds `starts` and `lengths`.
  static Index directoryBytes(Index blocks);
  static Records in(void* directory, Index blocks, void* data);
};

/// Computes the most memory that coding an array can take. Whole volumes are coded tile by tile.
struct Capacity
{
  Capacity(const View& values, const Parameters& parameters);

  Index blocks;
  Index streamBytes;
  Index workspaceBytes = 0;
  Index patchBytes;
};

/// Holds the extra inputs and outputs of encoding with an ErrorGuarantee.
struct Verification
{
  /// Receives the patches that make the guarantee hold. Their groups may come in any order.
  Records patches = {};

  /// Holds the values that must be restored at the masked places. If this view has no data, the
  /// encoded values are restored.
  View exact = {};

  /// Receives the values that decode() will produce, unless this view has no data.
  View decoded = {};
};

/// Writes the stream that libzfp would write for the values, once the masked values are replaced.
void encode(const View& values, const Coding& coding, const Records& stream,
  const Verification& verification = {}, void* workspace = nullptr, gpu::Stream queue = {});

/// Decodes the stream into `values`, and applies the patches unless `patches.data` is null.
void decode(const Records& stream, const Records& patches, const Coding& coding, const View& values,
  gpu::Stream queue = {});

} // namespace vkern::zfp
