// The ZFP codec for one array component, on the back end where its view lies.
//
// `values` has length one on the axes from `dims` on, and all memory lies in its space. On the host
// these calls run on the calling thread; on the device they are queued on `queue`.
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

  /// For floating types in the lossy modes. Without one, NaN and infinity turn a block into noise.
  std::optional<ErrorGuarantee> guarantee = std::nullopt;
};

/// Blocks are found through groups of this many.
inline constexpr int kGroupBlocks = 32;

/// The memory of a stream whose blocks vary in length begins and ends on a multiple of this.
inline constexpr int kStreamAlignmentBits = 128;

/// One record per block. Those of a stream count in bits, and patches in bytes.
struct Records
{
  void* data = nullptr;

  /// Where each group starts, and last the length of the whole. Null at a fixed rate.
  std::uint64_t* starts = nullptr;
  std::uint16_t* lengths = nullptr;

  /// `starts` and `lengths` lie together, in a directory of this size.
  static Index directoryBytes(Index blocks);
  static Records in(void* directory, Index blocks, void* data);
};

/// The memory that coding an array can take at worst. Whole volumes are coded tile by tile.
struct Capacity
{
  Capacity(const View& values, const Parameters& parameters);

  Index blocks;
  Index streamBytes;
  Index workspaceBytes = 0;
  Index patchBytes;
};

/// What encoding under a guarantee takes and gives beside the stream.
struct Verification
{
  /// Gets the patches that make the guarantee hold. Their groups come in any order.
  Records patches = {};

  /// If it has data, it has what must come back where the values are masked.
  View exact = {};

  /// If it has data, it gets what decode() will give.
  View decoded = {};
};

/// Writes libzfp's stream for the values, after the masked ones are filled. Parameters that round
/// do not give libzfp's bytes anyway, so with them the groups may come in any order, and with gaps.
void encode(const View& values, const Coding& coding, const Records& stream,
  const Verification& verification = {}, void* workspace = nullptr, gpu::Stream queue = {});

/// `patches` may have no data.
void decode(const Records& stream, const Records& patches, const Coding& coding, const View& values,
  gpu::Stream queue = {});

} // namespace vkern::zfp
