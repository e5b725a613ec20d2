// Reads the chunks that a hyperslab touches as they are stored, without running their filters.
#pragma once

#include "IO/H5Zfp/Storage.h"

namespace vkern::h5zfp
{

struct RawChunk
{
  PaddedBytes bytes;
  std::uint32_t skippedFilters; // one bit for each
};

class RawChunks
{
public:
  RawChunks(hid_t dataset, h5::Dims side, Hyperslab slab);

  const h5::Dims& side() const { return side_; }
  const Hyperslab& slab() const { return slab_; }
  Index count() const { return productOf(counts_); }

  /// Returns the part of the hyperslab that lies in the chunk of that number.
  Hyperslab partIn(Index number) const;

  /// Returns the first position of the chunk that holds `part`.
  h5::Dims cornerOf(const Hyperslab& part) const;

  /// Returns nothing if HDF5 finds no chunk. H5Dread() then gives fill values, or the reason.
  std::optional<RawChunk> read(const Hyperslab& part) const;

private:
  hid_t dataset_;
  h5::Dims side_;
  Hyperslab slab_;
  h5::Dims counts_;
  hsize_t fileBytes_ = 0;
};

} // namespace vkern::h5zfp
