// The values of one array in a .vkh5 file, in the form in which they are stored. See docs/vkh5.md.
#pragma once

#include "IO/Hdf5.h"
#include "core/Fills.h"
#include "source/JoinedSource.h"

namespace vkern::zfp
{
class CompressedArray;
}

namespace vkern::sparse
{
class SparseArray;
}

namespace vkern::vkh5
{

/// A source that is compressed or sparse, or joined from such, is written as it is, and any other
/// as plain values. It has some.
h5::Node writeValues(const h5::Node& parent, const std::string& name, const Source& source,
  bool isRow, const Progress& progress);

/// What was read of an array: plain values, or else a source.
struct Values
{
  Shape shape;
  Buffer plain{};
  std::shared_ptr<const Source> stored{};

  /// Takes over the plain values, if it has those.
  std::shared_ptr<const Source> intoSource();
};

/// The part in `box` of an array of `size`. Throws InputError for anything that is not as
/// writeValues() leaves it.
Values readValues(
  const h5::Node& node, const Index3& size, const Box& box, const Progress& progress);

template <class T>
void writeRow(const h5::Node& parent, const char* name, T* values, Index count)
{
  writeValues(parent, name,
    PlainSource(interleaved(values, { scalarTypeOf<T>(), { count, 1, 1 } })), true, {});
}

Buffer readRow(const h5::Node& node, ScalarType type, Index count);

// The forms of their own.

void writeZfp(const h5::Node& parent, const std::string& name, const zfp::CompressedArray& array,
  bool isRow, const Progress& progress);
std::shared_ptr<const Source> readZfp(
  const h5::Node& node, const Index3& size, const Box& box, const Progress& progress);

/// Returns the fill values among the known values of a PatchedZFP group's components.
Fills guaranteedFillsIn(const h5::Node& group);

/// Adds a piece to those of an array.
void writePiece(const h5::Node& group, const Piece& piece, bool isRow, const Progress& progress);
Values readPieces(
  const h5::Node& group, const Index3& size, const Box& box, const Progress& progress);

/// Whether the source, or any that it is joined from, is compressed or sparse.
bool hasStoredForm(const Source& source);

void writeSparse(const h5::Node& group, const sparse::SparseArray& array, const Progress& progress);
std::shared_ptr<const Source> readSparse(
  const h5::Node& group, const Index3& size, const Box& box, const Progress& progress);

/// NumPy's name for a type, and the reverse.
void setType(const h5::Node& node, ScalarType type);
ScalarType typeOf(const h5::Node& node);

} // namespace vkern::vkh5
