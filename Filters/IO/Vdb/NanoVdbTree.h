// Parses the tree of one NanoVDB grid, whose nodes are C++ structs that name each other by offsets.
#pragma once

#include "IO/Vdb/VdbInput.h"

namespace vkern::vdb
{

struct NanoFormat
{
  enum class Kind : std::uint8_t
  {
    Numbers,
    Bools,
    Mask,
    Quantized
  };

  ScalarType type = ScalarType::Float32;
  int components = 1;
  Kind kind = Kind::Numbers;

  /// Is the width of a quantized value, or zero if each leaf has its own.
  int bits = 0;
};

/// Returns the format for one of NanoVDB's GridType, if its values are numbers.
std::optional<NanoFormat> nanoFormatOf(std::uint32_t gridType);

/// Returns the box around the active voxels, as the root has it. `grid` spans one grid.
Box recordedBoundsOf(FileCursor& grid);

Tree readNanoVdbTree(const FileCursor& grid, const NanoFormat& format);

} // namespace vkern::vdb
