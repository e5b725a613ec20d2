// Writes OpenVDB and NanoVDB files. Only VdbOutput.cxx sees those libraries' headers, which are
// slow to compile.
#pragma once

#include "IO/Vdb/VdbNodes.h"
#include "IO/Vdb/VdbTransform.h"
#include "core/ScalarType.h"

#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

namespace vkern::vdb
{

struct OutputGrid
{
  std::string name;

  /// The values are floats, doubles or signed integers of 32 or 64 bits. Only floats may have three
  /// components.
  ScalarType type = ScalarType::Float32;
  int components = 1;
  std::vector<std::byte> background;

  Transform toWorld{};
  Box extent;

  /// Holds the first voxel of each leaf that may have active voxels.
  std::vector<Index3> corners;

  /// Writes a leaf's active values and sets their bits. Several threads call it at once.
  std::function<void(const Index3& corner, LeafMask& active, void* values)> fillLeaf;
};

class Output
{
public:
  Output(std::ostream& file, bool isNano);
  ~Output();

  /// Writes the grid. The file is complete after each one.
  void add(const OutputGrid& grid);

private:
  class Archive;

  std::ostream& file_;
  std::unique_ptr<Archive> archive_; // null for NanoVDB
};

} // namespace vkern::vdb
