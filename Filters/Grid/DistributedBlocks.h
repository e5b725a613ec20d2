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
  int rankAt(std::size_t index) const;

  /// Calls `valueAt` with each place in `indices` on the rank that has that block, and returns all
  /// values on all ranks. Collective.
  template <class ValueAt>
  auto fromOwners(const std::vector<std::size_t>& indices, ValueAt valueAt) const
  {
    std::vector<decltype(valueAt(0))> values;
    for (std::size_t place = 0; place < indices.size(); ++place)
    {
      if (rankAt(indices[place]) == ranks_.rank())
      {
        values.push_back(valueAt(place));
      }
    }
    const auto ofRanks = ranks_.allGather(values);
    std::vector<std::size_t> taken(ofRanks.size());
    values.clear();
    for (const std::size_t index : indices)
    {
      values.push_back(ofRanks[rankAt(index)].at(taken[rankAt(index)]++));
    }
    return values;
  }

private:
  struct Note
  {
    vtkSmartPointer<vtkDataSet> standIn;
    unsigned leaf;
    int rank;
  };

  DistributedBlocks emptyLikeThis() const;
  void add(vtkDataSet* grid, Note note);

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
