// Reads the structure of a .vkh5 file without its values: types, extents, blocks and array names.
#pragma once

#include "IO/Vkh5/Vkh5Dataset.h"

namespace vkern::vkh5
{

/// Returns VTK's number for the type of a group. Boxes are an unstructured grid.
int dataTypeOf(const h5::Node& node);

/// Returns the dataset of a group without its arrays, and without the blocks of a composite.
vtkSmartPointer<vtkDataObject> outlineOf(const h5::Node& node);

/// Keeps a file whose groups hold each other from being walked without end.
class Walk
{
public:
  explicit Walk(const h5::Node& root)
    : blocksLeft_(root.fileBytes() / kFewestBytesPerBlock)
  {
  }

  /// Calls `visit` with the number and the group of each child.
  template <class Visit>
  void forEachIn(const h5::Node& group, Visit visit)
  {
    const auto count = static_cast<unsigned>(group.childNames().size());
    blocksLeft_ -= count;
    if (blocksLeft_ < 0 || ++depth_ > 2 * kDeepestNesting)
    {
      group.refuse("has more blocks, or deeper ones, than a file can hold");
    }
    for (unsigned number = 0; number < count; ++number)
    {
      visit(number, group.child(std::to_string(number)));
    }
    --depth_;
  }

private:
  static constexpr Index kFewestBytesPerBlock = 64;

  Index blocksLeft_;
  int depth_ = 0;
};

/// Adds the names of the point and cell arrays of a group and its blocks to the two lists.
void listArraysIn(const h5::Node& node, vtkDataArraySelection* const (&lists)[2], Walk& walk);

} // namespace vkern::vkh5
