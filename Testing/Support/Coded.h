#pragma once

#include "Support/Mirror.h"
#include "zfp/codec/Codec.h"

namespace vkern::testing
{

/// Owns the codec's buffers for one array, in the array's space, and runs the codec on them.
class Coded
{
public:
  Coded(const View& values, zfp::Coding coding)
    : coding_(std::move(coding))
    , capacity_(values, coding_.parameters)
    , space_(values.space)
    , stream_(makeRecords(capacity_.streamBytes, coding_.parameters.blockBits == 0))
    , patches_(coding_.guarantee ? makeRecords(capacity_.patchBytes, true) : zfp::Records{})
    , workspace_(make(capacity_.workspaceBytes))
  {
  }

  /// Encodes `values`. If the coding has a guarantee, this also writes the patches, and fills
  /// `decoded` unless that view has no data.
  void encode(const View& values, const View& decoded = {}) const
  {
    zfp::encode(values, coding_, stream_, { patches_, {}, decoded }, workspace_);
  }

  void decode(const View& values) const { zfp::decode(stream_, patches_, coding_, values); }

  std::vector<zfp::StreamWord> stream() const
  {
    std::uint64_t bits = capacity_.blocks * coding_.parameters.blockBits;
    if (stream_.starts)
    {
      transfer(
        space_, &bits, stream_.starts + ceilDiv(capacity_.blocks, zfp::kGroupBlocks), sizeof(bits));
    }
    std::vector<zfp::StreamWord> words(ceilDiv(static_cast<Index>(bits), zfp::kStreamWordBits));
    transfer(space_, words.data(), stream_.data, 8 * static_cast<Index>(words.size()));
    return words;
  }

  /// Replaces the stream by `words`. The coding must have a fixed rate.
  void setStream(const std::vector<zfp::StreamWord>& words) const
  {
    transfer(space_, stream_.data, words.data(), capacity_.streamBytes);
  }

private:
  void* make(Index bytes) { return buffers_.emplace_back(allocateIn(space_, bytes)).get(); }

  zfp::Records makeRecords(Index bytes, bool hasDirectory)
  {
    const Index blocks = capacity_.blocks;
    return hasDirectory
      ? zfp::Records::in(make(zfp::Records::directoryBytes(blocks)), blocks, make(bytes))
      : zfp::Records{ make(bytes) };
  }

  zfp::Coding coding_;
  zfp::Capacity capacity_;
  Space space_;
  std::vector<Buffer> buffers_;
  zfp::Records stream_;
  zfp::Records patches_;
  void* workspace_;
};

} // namespace vkern::testing
