// How a dataset's values are stored: its filters, and the sources of a virtual dataset.
#pragma once

#include "IO/Hdf5.h"
#include "hdf5/ZfpChunk.h"

#include <optional>

namespace vkern::h5zfp
{

/// A box of a dataset's values, the slowest axis first.
struct Hyperslab
{
  h5::Dims start;
  h5::Dims count;
};

struct Filter
{
  H5Z_filter_t id;
  hdf5::FilterValues values;
  std::string name;
};

/// Lists the filters of a dataset's creation properties, in the order in which they were applied.
std::vector<Filter> filtersOf(hid_t properties);

struct Storage
{
  /// A part of a virtual dataset, between two corners, whose source cannot be read. HDF5 would give
  /// fill values for it without a word.
  struct Gap
  {
    h5::Dims first;
    h5::Dims last;
    std::string problem;
  };

  static Storage of(hid_t dataset);

  /// Throws InputError unless HDF5 has the other filters, or finds them on HDF5_PLUGIN_PATH.
  void requireFilters() const;
  void requireSources(const Hyperslab& slab) const;

  h5::Dims chunk; // empty if it has no chunks
  bool isVirtual = false;
  std::map<H5Z_filter_t, std::string> otherFilters; // with their names
  std::vector<Gap> gaps;

  /// Is not empty if no value can be read.
  std::string problem;

  bool usesZfp = false;

  /// Is true if ZFP is among the filters of all its own chunks.
  bool hasZfpChunks = false;

  /// Is zero without loss, the tolerance at a fixed accuracy, and infinite in the other modes.
  double zfpError = 0;

  /// Is set if each chunk is a bare zfp stream over the chunk's axes that are longer than one.
  std::optional<zfp::StreamFormat> plainZfp;
};

h5::Dims dimsOf(hid_t dataset, h5::Dims* limits = nullptr);
Index productOf(const h5::Dims& numbers);

} // namespace vkern::h5zfp
