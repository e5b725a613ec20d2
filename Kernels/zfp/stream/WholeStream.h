// One zfp stream from the compressed pieces of an array, on any ranks.
#pragma once

#include "ranks/Ranks.h"
#include "zfp/storage/CompressedArray.h"

namespace vkern::zfp
{

/// An array of one component whose blocks are those of the whole.
struct StreamPart
{
  std::shared_ptr<const CompressedArray> array;
  Index3 origin;
  std::vector<Box> blocks; // in the whole: those that it gives, and no other piece does
};

/// Calls `take` on rank 0 with the stream of an array of `size`, stretch by stretch.
void forEachStretch(const std::vector<StreamPart>& here, const Index3& size, const Ranks& ranks,
  const std::function<void(const RecordList&)>& take);

} // namespace vkern::zfp
