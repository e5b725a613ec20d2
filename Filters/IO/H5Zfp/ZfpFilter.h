// Lets HDF5 run the plugin's ZFP decoder, without disturbing a program's own use of H5Z-ZFP.
#pragma once

#include "IO/H5Zfp/RawChunks.h"

namespace vkern::h5zfp
{

/// Copies chunks into a file in memory, where the plugin's decoder stands in for H5Z-ZFP under a
/// private number. HDF5 so runs a chunk's filters alike, whatever the process has registered.
class ChunkCopier
{
public:
  ChunkCopier(hid_t dataset, const h5::Dims& side);

  /// Returns a dataset that has only this chunk.
  h5::Id copyOf(const RawChunk& chunk) const;

private:
  h5::Id file_;
  h5::Id type_;
  h5::Id space_;
  h5::Id properties_;
};

/// Lends HDF5 the decoder under H5Z-ZFP's own number, unless the process has registered H5Z-ZFP. It
/// must not stay, because HDF5 would then never load H5Z-ZFP for a program that writes with it.
/// HDF5 gives it back only if the datasets that use it have been closed.
class LentZfpFilter
{
public:
  explicit LentZfpFilter(bool isNeeded);
  ~LentZfpFilter();
  LentZfpFilter(const LentZfpFilter&) = delete;
  LentZfpFilter& operator=(const LentZfpFilter&) = delete;

  bool isLent() const { return isLent_; }

private:
  bool isLent_;
};

} // namespace vkern::h5zfp
