// The blocks of a dataset on all ranks, so that each rank decides as one process would.
#pragma once

#include "ranks/Ranks.h"
#include "source/Source.h"

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

namespace vkern
{

/// Every rank has the same list. Another rank's block appears as a stand-in, which has the block's
/// extent, the geometry of an image or a rectilinear grid, and the arrays' labels, but no values.
class DistributedBlocks : public std::vector<vtkDataSet*>
{
public:
  DistributedBlocks() = default;

  /// Lists the leaves of `data` that are `wanted`, by leaf and then by rank. Collective.
  DistributedBlocks(
    vtkDataObject* data, const std::function<bool(vtkDataSet*)>& wanted, const Ranks& ranks);

  const Ranks& ranks() const { return ranks_; }

  /// Returns whether the blocks are the pieces of one grid, and not the blocks of a composite.
  bool areOneGrid() const { return areOneGrid_; }

  /// Returns the blocks for which `holds` is true. It must give the same answers on all ranks.
  DistributedBlocks where(const std::function<bool(vtkDataSet*)>& holds) const;

  /// Groups the blocks by the leaf that they are in their ranks' datasets.
  std::vector<DistributedBlocks> byLeaf() const;

  /// Returns this rank's blocks, without the stand-ins.
  std::vector<vtkDataSet*> here() const;

  /// Returns the number of the rank that has a block.
  int rankAt(std::size_t index) const { return notes_[index].rank; }

  /// Calls `valueAt` with each place in `indices` on the rank that has that block, and returns all
  /// values on all ranks. Collective.
  template <class ValueAt>
  auto fromOwners(const std::vector<std::size_t>& indices, ValueAt valueAt) const
  {
    const auto isHere = [&](std::size_t place) { return rankAt(indices[place]) == ranks_.rank(); };
    const auto ofRanks = ranks_.allGather(mapped(indicesWhere(indices.size(), isHere), valueAt));
    std::vector<std::size_t> taken(ofRanks.size());
    return mapped(indices,
      [&](std::size_t index) { return ofRanks[rankAt(index)].at(taken[rankAt(index)]++); });
  }

  /// Does the same for every block.
  template <class ValueAt>
  auto fromOwners(ValueAt valueAt) const
  {
    return fromOwners(generated(size(), [](std::size_t index) { return index; }), valueAt);
  }

private:
  struct Note
  {
    vtkSmartPointer<vtkDataSet> standIn;
    unsigned leaf;
    int rank;
  };

  DistributedBlocks only(const std::vector<std::size_t>& indices, bool areOneGrid) const;

  Ranks ranks_;
  bool areOneGrid_ = false;
  std::vector<Note> notes_;
};

/// Returns the rank that has the original of a stand-in or of its array, and otherwise kHere.
int rankOf(vtkDataSet* grid);
int rankOf(vtkAbstractArray* array);

/// Marks an array as local after it has been given the information keys of a stand-in's array.
void markAsHere(vtkAbstractArray* array);

} // namespace vkern
