// Makes one zfp stream from the compressed pieces of an array, which may lie on any ranks.
#pragma once

#include "ranks/Ranks.h"
#include "zfp/storage/CompressedArray.h"

namespace vkern::zfp
{

/// A compressed piece with one component, whose blocks are aligned with the blocks of the whole
/// array.
struct StreamPart
{
  std::shared_ptr<const CompressedArray> array;
  Index3 origin;
  std::vector<Box> blocks; // in the whole array: the blocks that only this part gives
};

/// Calls `take` on rank 0 with the stream of an array of `size`, stretch by stretch. Collective.
void forEachStretch(const std::vector<StreamPart>& here, const Index3& size, const Ranks& ranks,
  const std::function<void(const RecordList&)>& take);

} // namespace vkern::zfp
