// Decodes one chunk of an HDF5 dataset. No byte of it is trusted.
#pragma once

#include "core/View.h"
#include "encoding/PaddedBytes.h"

namespace vkern::hdf5
{

/// The numbers that a dataset keeps for a filter, which HDF5 calls `cd_values`.
using FilterValues = std::vector<unsigned>;

/// Returns the memory for a decoded chunk of that many bytes.
using RoomFor = std::function<void*(Index bytes)>;

/// The filter of this project. Its number is in HDF5's range for private use.
inline constexpr int kOwnFilter = 54859;

/// The filter H5Z-ZFP.
inline constexpr int kZfpFilter = 32013;

/// The first of kOwnFilter's values.
enum class Codec : std::uint8_t
{
  Pyramid = 1,
  PatchedZfp = 2
};

/// Returns kOwnFilter's values for chunks that hold `side` values of one component.
FilterValues ownFilterValues(Codec codec, ScalarType type, const Index3& side);

/// These throw InputError for a chunk that is damaged, or that does not fit the values.
void decodeOwnChunk(const FilterValues& values, const PaddedBytes& stored, const RoomFor& roomFor);
void decodeZfpChunk(const FilterValues& values, const PaddedBytes& stored, const RoomFor& roomFor);

} // namespace vkern::hdf5
