// The values of one array in a .vkh5 file: plain, encoded or in pieces. See docs/vkh5.md.
#pragma once

#include "IO/Hdf5.h"
#include "core/Fills.h"
#include "source/JoinedSource.h"

namespace vkern::vkh5
{

/// How values without an encoding lie in a file. Either way, they read back as plain values.
enum class Packing : std::uint8_t
{
  None,
  Deflate // for one component only
};

/// Writes a source, which must not be empty. A source that is encoded, or joined from encoded ones,
/// keeps its encoding. Throws InputError for an encoding that the format does not have.
h5::Node writeValues(const h5::Node& parent, const std::string& name, const Source& source,
  bool isRow, const Progress& progress, Packing packing = Packing::None);

/// Writes the decoded values of any source.
void writePlain(const h5::Node& parent, const std::string& name, const Source& source, bool isRow,
  const Progress& progress, Packing packing = Packing::None);

/// Returns the part in `box` of an array of `size`, whose values stay in the file until they are
/// read. Throws InputError for anything that is not as writeValues() leaves it.
std::shared_ptr<const Source> readValues(const h5::Node& node, const Index3& size, const Box& box);

/// Reads all values of a source, and returns them interleaved.
Buffer expanded(const Source& source, const Progress& progress = {});

template <class T>
void writeRow(const h5::Node& parent, const char* name, T* values, Index count)
{
  writePlain(parent, name, PlainSource(interleaved(values, { scalarTypeOf<T>(), { count, 1, 1 } })),
    true, {});
}

Buffer readRow(const h5::Node& node, ScalarType type, Index count);

/// Adds a piece to the `group` of an array that is saved in pieces.
void writePiece(
  const h5::Node& group, const Piece& piece, bool isRow, const Progress& progress, Packing packing);
std::shared_ptr<const Source> readPieces(const h5::Node& group, const Index3& size, const Box& box);

/// The attribute Encoding of a piece whose values lie in a dataset that other pieces may share.
inline constexpr const char* kSharedEncoding = "Shared";

/// Writes such a piece. Its source must have a partWriterOf().
h5::Node writeShared(
  const h5::Node& parent, const std::string& name, const Piece& piece, const Progress& progress);
h5::Dataset sharedDatasetOf(const h5::Node& group);

/// Returns whether the source, or any source that it is joined from, is encoded.
bool hasEncodedPart(const Source& source);

/// These write and read the attribute ValueType, which holds NumPy's name for a type.
void setType(const h5::Node& node, ScalarType type);
ScalarType typeOf(const h5::Node& node);

} // namespace vkern::vkh5
