// The chunked datasets of a .vkh5 file. Each has the CRC-32 of its chunks in an attribute, unless
// the chunks hold their own.
#pragma once

#include "IO/Hdf5Input.h"
#include "core/ChunkGrid.h"
#include "core/Error.h"
#include "encoding/PaddedBytes.h"
#include "source/Source.h"

namespace vkern::vkh5
{

/// An attribute can hold eight bytes for each of this many chunks.
inline constexpr Index kMaxChunks = 8000;

inline constexpr const char* kChecksums = "Checksums";
inline constexpr const char* kEnds = "Ends";

/// The attribute that names the form of an array which is a group.
inline constexpr const char* kEncodingKey = "Encoding";

/// The form of one step of a dataset with a time axis, which is also the attribute with its index.
inline constexpr const char* kRow = "Row";
inline constexpr const char* kRows = "Rows";

/// Returns an empty string for a dataset, or for a group without values.
std::string encodingNameOf(const h5::Node& node);

/// These take a row for a dataset too.
bool isDataset(const h5::Node& node);
h5::Dataset datasetOf(const h5::Node& node);

/// Tells which of x, y and z a dataset has. It may lack only axes of length one.
using Axes = std::array<bool, 3>;

/// Returns the axes that are longer than one, or else x.
Axes longAxesOf(const Index3& size);

/// How an array lies in a dataset. The axes are z, y and x, and then the components if there are
/// several. In a dataset with a filter, each component has chunks of its own.
struct ChunkedShape
{
  /// Throws InputError unless the dataset holds an array of `size`.
  static ChunkedShape of(
    const h5::Dataset& dataset, const Index3& size, Index mostChunks = kMaxChunks);

  /// Returns the numbers of the dataset's axes, the slowest first.
  h5::Dims dimsFor(const Index3& numbers, Index ofComponents) const;

  h5::Layout layout() const;
  Index chunkCount() const { return grid.count() * (splitsComponents ? shape.components : 1); }

  /// Returns a chunk's first position. Where components are split, they count fastest in the
  /// chunk's number.
  h5::Dims cornerOf(Index chunk) const;

  /// Returns the numbers of all components' chunks that overlap `box`.
  std::vector<Index> touching(const Box& box) const;

  Shape shape;
  ChunkGrid grid;
  bool splitsComponents = false;
  Axes axes = longAxesOf(shape.size);
};

/// Knows where the chunks or parts of a dataset lie. Any number of threads may read them, also
/// after HDF5 has closed the file. An error in reading names the file.
class FileChunks
{
public:
  /// Takes chunks that hold their own checksums, and locates none.
  FileChunks(const h5::Dataset& dataset, Index count);

  /// These take a dataset with the attribute Checksums. One of bytes has the Ends of its parts too.
  static FileChunks touching(const h5::Dataset& dataset, const ChunkedShape& shape, const Box& box);
  static FileChunks ofParts(const h5::Dataset& dataset, Index count);

  /// Finds the chunks that `box` touches. Throws InputError if one is absent.
  void locate(const h5::Dataset& dataset, const ChunkedShape& shape, const Box& box);

  /// Chunks that were not located have no bytes.
  Index bytesOf(Index chunk) const { return ranges_[chunk].count; }
  Index bytes() const { return sumOf(ranges_, &FileRange::count); }

  /// Returns at most the first `count` bytes of a chunk, and compares any checksum of the dataset.
  PaddedBytes read(Index chunk, Index count = INT64_MAX) const;

  /// Returns what `parser` makes of those bytes. An InputError from it counts as damage.
  template <class Parser>
  auto parse(Index chunk, const Parser& parser, Index count = INT64_MAX) const
  {
    const PaddedBytes bytes = read(chunk, count);
    try
    {
      return parser(bytes);
    }
    catch (const InputError& error)
    {
      refuse(error.what());
    }
  }

  [[noreturn]] void refuse(const std::string& damage) const;

private:
  std::shared_ptr<const InputFile> file_;
  std::string path_;
  std::vector<FileRange> ranges_;
  std::vector<std::uint32_t> checksums_;
};

} // namespace vkern::vkh5
