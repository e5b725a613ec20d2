#include "IO/H5Zfp/RawChunks.h"

#include "core/Collections.h"
#include "core/Error.h"

namespace vkern::h5zfp
{

RawChunks::RawChunks(hid_t dataset, h5::Dims side, Hyperslab slab)
  : dataset_(dataset)
  , side_(std::move(side))
  , slab_(std::move(slab))
{
  for (std::size_t axis = 0; axis < side_.size(); ++axis)
  {
    const hsize_t first = slab_.start[axis];
    counts_.push_back((first + slab_.count[axis] - 1) / side_[axis] - first / side_[axis] + 1);
  }
  const std::string action = "measuring its file";
  h5::check(H5Fget_filesize(h5::Id(H5Iget_file_id(dataset), action), &fileBytes_), action);
}

Hyperslab RawChunks::partIn(Index number) const
{
  Hyperslab part = slab_;
  auto rest = static_cast<hsize_t>(number);
  for (std::size_t axis = counts_.size(); axis-- > 0; rest /= counts_[axis])
  {
    const hsize_t corner = (part.start[axis] / side_[axis] + rest % counts_[axis]) * side_[axis];
    const hsize_t end = std::min(part.start[axis] + part.count[axis], corner + side_[axis]);
    part.start[axis] = std::max(part.start[axis], corner);
    part.count[axis] = end - part.start[axis];
  }
  return part;
}

h5::Dims RawChunks::cornerOf(const Hyperslab& part) const
{
  return generated(
    side_.size(), [&](std::size_t axis) { return part.start[axis] / side_[axis] * side_[axis]; });
}

std::optional<RawChunk> RawChunks::read(const Hyperslab& part) const
{
  const h5::Dims corner = cornerOf(part);
  hsize_t count = 0;
  if (H5Dget_chunk_storage_size(dataset_, corner.data(), &count) < 0 || count == 0)
  {
    return std::nullopt;
  }
  if (count > fileBytes_)
  {
    throw InputError("it has a chunk that is larger than the file");
  }
  RawChunk chunk{ PaddedBytes(static_cast<Index>(count)), 0 };
#if H5_VERSION_GE(2, 0, 0)
  std::size_t room = count;
  const herr_t status = H5Dread_chunk2(
    dataset_, H5P_DEFAULT, corner.data(), &chunk.skippedFilters, chunk.bytes.data(), &room);
#else
  const herr_t status =
    H5Dread_chunk(dataset_, H5P_DEFAULT, corner.data(), &chunk.skippedFilters, chunk.bytes.data());
#endif
  h5::check(status, "reading a chunk");
  return chunk;
}

} // namespace vkern::h5zfp
