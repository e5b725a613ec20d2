// The blocks of a dataset on all ranks, so that each rank decides as one process would.
#pragma once

#include "ranks/Ranks.h"
#include "source/Source.h"

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

namespace vkern
{

/// Every rank has the same list. Another rank's block is a stand-in: it has that one's extent, the
/// geometry of an image or a rectilinear grid, and its arrays' labels, but no values.
class DistributedBlocks : public std::vector<vtkDataSet*>
{
public:
  DistributedBlocks() = default;

  /// Those leaves of `data` that are `wanted`, in the order of the leaves and then of the ranks.
  DistributedBlocks(
    vtkDataObject* data, const std::function<bool(vtkDataSet*)>& wanted, const Ranks& ranks);

  const Ranks& ranks() const { return ranks_; }

  /// Whether they are the pieces of one grid, and no composite's blocks.
  bool areOneGrid() const { return areOneGrid_; }

  /// `holds` must be the same on all ranks.
  DistributedBlocks where(const std::function<bool(vtkDataSet*)>& holds) const;

  /// Those that are the same leaf on their ranks, for each leaf.
  std::vector<DistributedBlocks> byLeaf() const;

  /// Without stand-ins.
  std::vector<vtkDataSet*> here() const;

  /// The number of the rank that has a block.
  int rankAt(std::size_t index) const;

  /// For each of `indices`, what `valueAt` gives for its place in that list on the rank that has
  /// the block.
  template <class ValueAt>
  auto fromOwners(const std::vector<std::size_t>& indices, ValueAt valueAt) const
  {
    std::vector<decltype(valueAt(0))> values;
    for (std::size_t place = 0; place < indices.size(); ++place)
    {
      if (rankAt(indices[place]) == ranks_.own())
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

/// The rank that has the real one of a stand-in or of its array, and kHere for any other.
int rankOf(vtkDataSet* grid);
int rankOf(vtkAbstractArray* array);

/// For an array that has been given the information keys of a stand-in's.
void markAsHere(vtkAbstractArray* array);

} // namespace vkern
