// The table of the encodings that a .vkh5 file can hold. Each has a source file that defines its
// row, and a section in docs/vkh5.md.
#pragma once

#include "IO/Vkh5/Vkh5Values.h"
#include "encoding/EncodedSource.h"

namespace vkern::vkh5
{

/// Tells whether a dataset will have all its chunks once all ranks have added theirs.
enum class Extent : std::uint8_t
{
  Whole,
  Parts
};

/// Writes an encoding whose chunks decode alone part by part, into one dataset of the whole shape.
struct PartWriter
{
  /// Makes the dataset `name` unless it exists, and adds the chunks of `box` that it lacks.
  void (*add)(const h5::Node& parent, const std::string& name, const EncodedSource& source,
    const Box& box, Extent extent, bool isRow, const Progress& progress);

  /// Returns whether the source may be added to a dataset: both are coded alike, and the chunks
  /// that both have are the same.
  bool (*agreesWith)(const h5::Dataset& dataset, const EncodedSource& source);
};

/// How one class of EncodedSource is written and read.
struct Encoding
{
  std::string_view sourceName; // as EncodedSource::encoding() returns it
  const char* groupName;       // the attribute Encoding of its groups, or null if it has none
  H5Z_filter_t filter;         // of the datasets that have this encoding

  /// Writes a source of that class as the child `name` of `parent`.
  void (*write)(const h5::Node& parent, const std::string& name, const EncodedSource& source,
    bool isRow, const Progress& progress);

  /// Does what readValues() does.
  std::shared_ptr<const Source> (*read)(const h5::Node& node, const Index3& size, const Box& box);

  /// Returns the fill values that a group was encoded with.
  Fills (*fillsIn)(const h5::Node& group);

  /// Joins pieces into one source in this encoding, or returns null. Without this function, the
  /// pieces of an array are read as a JoinedSource.
  std::shared_ptr<const Source> (*join)(const std::vector<Piece>& pieces) = nullptr;

  /// Without this, each part of a source is saved with the whole source.
  const PartWriter* parts = nullptr;
};

extern const Encoding kZfpEncoding;
extern const Encoding kSparseEncoding;
extern const Encoding kPyramidEncoding;

inline constexpr const Encoding* kEncodings[] = { &kZfpEncoding, &kSparseEncoding,
  &kPyramidEncoding };

/// Throws InputError if the table does not list the source's encoding.
const Encoding& encodingOf(const EncodedSource& source);

/// Returns null unless the source has an encoding that is written part by part.
const PartWriter* partWriterOf(const Source& source);

/// Returns null unless `node` is a group with an encoding that the table lists.
const Encoding* encodingOfGroup(const h5::Node& node);

} // namespace vkern::vkh5
