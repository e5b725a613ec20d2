// Parses the tree of one grid in a .vdb file: first all nodes, depth first, and then the values of
// each leaf in that order.
#pragma once

#include "IO/Vdb/Decompression.h"
#include "IO/Vdb/VdbInput.h"

namespace vkern::vdb
{

struct TreeFormat
{
  enum class Kind : std::uint8_t
  {
    Numbers,
    Halves, // which are read as floats
    Bools,
    Mask
  };

  ScalarType type = ScalarType::Float32;
  int components = 1;
  Kind kind = Kind::Numbers;

  /// Is true if floats or doubles were rounded to half floats when they were saved.
  bool isSavedAsHalf = false;

  Codec codec = Codec::None;

  /// Is true if nodes leave out their inactive values, as long as those are of at most two kinds.
  bool omitsInactive = false;

  Index valueBytes() const { return sizeOf(type) * components; }
};

/// Returns the format for a type name such as "Tree_float_5_4_3", if its values are numbers.
std::optional<TreeFormat> treeFormatOf(const std::string& typeName);

/// Reads the tree at the cursor. Only `withValues` does the cursor reach the end of the grid.
Tree readOpenVdbTree(FileCursor& cursor, const TreeFormat& format, bool withValues);

} // namespace vkern::vdb
