// The table of the encodings that a .vkh5 file can hold. Each has a source file that defines its
// row, and a section in docs/vkh5.md.
#pragma once

#include "IO/Vkh5/Vkh5Values.h"
#include "encoding/EncodedSource.h"

namespace vkern::vkh5
{

/// How one class of EncodedSource is written and read. The writing functions take only sources of
/// that class.
struct Encoding
{
  std::string_view sourceName; // as EncodedSource::encoding() returns it
  const char* groupName;       // the attribute Encoding of its groups, or null if it has none

  /// Returns whether a dataset has this encoding. This is null if none can.
  bool (*isInDataset)(const h5::Layout& layout);

  Object (*write)(const std::shared_ptr<const Source>& source, Plan& plan);

  /// Does what readValues() does.
  std::shared_ptr<const Source> (*read)(const h5::Node& node, const Index3& size, const Box& box);

  /// Returns the fill values that a group of version 1 was encoded with.
  Fills (*fillsIn)(const h5::Node& group);

  /// Joins pieces into one source in this encoding, or returns null. Without this function, the
  /// pieces of an array are read as a JoinedSource.
  std::shared_ptr<const Source> (*join)(const std::vector<Piece>& pieces) = nullptr;

  /// Returns this rank's share of one dataset for all pieces of an array, or nothing if they do not
  /// allow that. Without this function, they are saved as pieces. Collective.
  std::optional<Object> (*writeJoined)(
    const std::vector<Piece>& pieces, const Index3& size, const Ranks& ranks, Plan& plan) = nullptr;

  /// Returns a dataset with just the chunks that the boxes touch. Without this function, each part
  /// of a source is saved with the whole source.
  Object (*writeParts)(const std::shared_ptr<const Source>& source, const std::vector<Box>& boxes,
    Plan& plan) = nullptr;
};

extern const Encoding kZfpEncoding;
extern const Encoding kSparseEncoding;
extern const Encoding kPyramidEncoding;

inline constexpr const Encoding* kEncodings[] = { &kZfpEncoding, &kSparseEncoding,
  &kPyramidEncoding };

/// Returns null for a source that is not encoded. Throws InputError if the table does not list its
/// encoding.
const Encoding* encodingOf(const Source& source);

/// Returns null unless `node` is a group with an encoding that the table lists.
const Encoding* encodingOfGroup(const h5::Node& node);

} // namespace vkern::vkh5
