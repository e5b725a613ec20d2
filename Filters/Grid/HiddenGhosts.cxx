#include "Grid/HiddenGhosts.h"

#include "Grid/Blanking.h"
#include "Grid/Placement.h"
#include "core/Overlaps.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSetAttributes.h>

#include <map>
#include <set>

namespace vkern
{
namespace
{

constexpr std::uint8_t kDuplicate = vtkDataSetAttributes::DUPLICATEPOINT;

/// The points or the cells of one grid.
struct Extents
{
  Box real;    // around those that are no duplicates
  Box visible; // around those that are not hidden either
};

Extents extentsOf(vtkDataSet* grid, bool ofCells)
{
  return { entriesWithout(kDuplicate, grid, ofCells),
    entriesWithout(kDuplicate | hiddenBitOf(ofCells), grid, ofCells) };
}

bool hasHiddenLayer(vtkDataSet* block)
{
  const auto hasOne = [&](bool ofCells)
  {
    const auto [real, visible] = extentsOf(block, ofCells);
    return !(real == visible);
  };
  return extentOf(block) && (hasOne(false) || hasOne(true));
}

/// Grids can be pieces of one mesh if they are flat on the same axes and have the same arrays.
std::vector<DistributedBlocks> meshesAmong(const DistributedBlocks& grids)
{
  using Kind = std::pair<std::array<bool, 3>, std::set<std::string>>;
  std::map<Kind, std::set<vtkDataSet*>> members;
  for (vtkDataSet* grid : grids)
  {
    Kind kind;
    kind.first = perAxis([&](int axis) { return sizeOf(grid, false)[axis] == 1; });
    for (vtkDataSetAttributes* arrays : { attributesOf(grid, false), attributesOf(grid, true) })
    {
      for (vtkAbstractArray* array : arraysIn(arrays))
      {
        if (const char* name = array->GetName(); name && !tellsBlanking(name))
        {
          kind.second.insert(name);
        }
      }
    }
    members[kind].insert(grid);
  }
  std::vector<DistributedBlocks> meshes;
  for (const auto& member : members)
  {
    if (member.second.size() > 1)
    {
      meshes.push_back(grids.where([&](vtkDataSet* grid) { return member.second.count(grid); }));
    }
  }
  return meshes;
}

/// The points or the cells of a mesh's grids, in the indices of the lattice on which those lie.
class Layers
{
public:
  Layers(const DistributedBlocks& grids, const std::vector<Index3>& offsets, bool ofCells)
    : grids_(grids)
    , isOfCells_(ofCells)
  {
    const std::vector<Extents> extents =
      grids.fromOwners([&](std::size_t index) { return extentsOf(grids[index], ofCells); });
    for (std::size_t index = 0; index < grids.size(); ++index)
    {
      all_.push_back(entriesOf(grids[index], ofCells).movedBy(offsets[index]));
      real_.push_back(extents[index].real.movedBy(offsets[index]));
      visible_.push_back(extents[index].visible.movedBy(offsets[index]));
    }
    kept_ = real_;
  }

  /// Returns whether there are any.
  bool findGhosts()
  {
    neighbours_.resize(real_.size());
    for (const auto& [first, second] : overlapsAmong(real_))
    {
      if (!onlyTouch(first, second))
      {
        neighbours_[first].push_back(second);
        neighbours_[second].push_back(first);
      }
    }
    while (peelWhere([&](const Face& face) { return isShownElsewhere(face); }))
    {
    }
    // Ghosts lie on the outside of the whole only beside a grid that is thinner than they are.
    const Box whole = boundsOf(real_);
    peelEvenly(
      [&](const Face& face)
      {
        const Box& box = real_[face.grid];
        return face.isHigh ? box.end(face.axis) < whole.end(face.axis)
                           : box.origin[face.axis] > whole.origin[face.axis];
      });
    peelEvenly([](const Face& /*face*/) { return true; });

    // Blocks that still overlap may hold different values, as may the ranks' pieces of a slice.
    const Index3 size = sizeOf(grids_.front(), false);
    const bool isOneVolume = grids_.areOneGrid() && *std::min_element(size.begin(), size.end()) > 1;
    const Pairs pairs = overlapsAmong(kept_);
    if (!isOneVolume &&
      !allOf(pairs, [&](const auto& pair) { return onlyTouch(pair.first, pair.second); }))
    {
      kept_ = real_;
    }
    return kept_ != real_;
  }

  /// Gives the grids new ghost arrays. An entry stays hidden unless another grid shows it.
  void markGhosts() const
  {
    // Each pair leads from one grid to another.
    const Pairs copies = flatMapped(overlapsAmong(all_),
      [](const auto& pair) { return Pairs{ pair, { pair.second, pair.first } }; });
    std::vector<Message> toEach(grids_.ranks().count());
    for (const auto& [from, to] : copies)
    {
      if (rankOf(grids_[from]) == kHere)
      {
        toEach[grids_.rankAt(to)].put(flagsIn(from, all_[from].intersection(all_[to])));
      }
    }
    std::vector<Message> fromEach = grids_.ranks().exchange(std::move(toEach));
    for (std::size_t index = 0; index < grids_.size(); ++index)
    {
      markPeeled(index);
    }
    for (const auto& [from, to] : copies)
    {
      if (rankOf(grids_[to]) == kHere)
      {
        unhide(to, all_[from].intersection(all_[to]),
          fromEach[grids_.rankAt(from)].take<std::vector<std::uint8_t>>());
      }
    }
  }

private:
  struct Face
  {
    std::size_t grid;
    int axis;
    bool isHigh;
  };

  /// The outermost `count` layers that are still kept.
  Box layersAt(const Face& face, Index count) const
  {
    const Box& box = kept_[face.grid];
    const Index first = face.isHigh ? box.end(face.axis) - count : box.origin[face.axis];
    return box.between(face.axis, first, first + count).intersection(box);
  }

  /// The number of layers that have been peeled off.
  Index depthOf(const Face& face) const
  {
    const auto& [grid, axis, isHigh] = face;
    return isHigh ? real_[grid].end(axis) - kept_[grid].end(axis)
                  : kept_[grid].origin[axis] - real_[grid].origin[axis];
  }

  /// Whether a neighbour shows an entry that lies straight between what this grid shows and its
  /// face.
  bool isShownElsewhere(const Face& face) const
  {
    const Box& shown = visible_[face.grid];
    const Box& box = kept_[face.grid];
    const Box beyond = face.isHigh
      ? shown.between(face.axis, shown.end(face.axis), box.end(face.axis))
      : shown.between(face.axis, box.origin[face.axis], shown.origin[face.axis]);
    return !shown.isEmpty() &&
      anyOf(neighbours_[face.grid],
        [&](std::size_t other) { return !beyond.intersection(visible_[other]).isEmpty(); });
  }

  /// Whether the layer is hidden, and the neighbours cover it.
  bool canPeel(const Face& face) const
  {
    const Box& box = kept_[face.grid];
    // Where a slice runs along a seam, two ranks have different cells in one place.
    const Index fewest = grids_.areOneGrid() ? 2 : 1;
    if (box.isEmpty() || box.size[face.axis] < fewest ||
      sizeOf(grids_[face.grid], false)[face.axis] == 1 ||
      !layersAt(face, 1).intersection(visible_[face.grid]).isEmpty())
    {
      return false;
    }
    // The points of the seam itself belong to both sides.
    const auto others =
      mapped(neighbours_[face.grid], [&](std::size_t other) { return kept_[other]; });
    return withoutAll({ layersAt(face, isOfCells_ ? 1 : 2) }, others).empty();
  }

  /// Takes one layer off each face that is chosen and allows it. Returns whether there was one.
  bool peelWhere(const std::function<bool(const Face&)>& isChosen)
  {
    bool hasPeeled = false;
    for (std::size_t number = 0; number < 6 * kept_.size(); ++number)
    {
      const Face face{ number / 6, static_cast<int>(number % 3), number % 6 >= 3 };
      if (isChosen(face) && canPeel(face))
      {
        Box& box = kept_[face.grid];
        box = box.between(
          face.axis, box.origin[face.axis] + !face.isHigh, box.end(face.axis) - face.isHigh);
        hasPeeled = true;
      }
    }
    return hasPeeled;
  }

  /// Peels the faces that have lost least first. A seam that is blanked on both sides then lies in
  /// the middle of the overlap.
  void peelEvenly(const std::function<bool(const Face&)>& isChosen)
  {
    for (Index depth = 0, deepest = 0; depth <= deepest; ++depth)
    {
      const bool hasPeeled = peelWhere(
        [&](const Face& face)
        {
          deepest = std::max(deepest, depthOf(face));
          return depthOf(face) == depth && isChosen(face);
        });
      deepest = hasPeeled ? std::max(deepest, depth + 1) : deepest;
    }
  }

  bool onlyTouch(std::size_t first, std::size_t second) const
  {
    const Box common = kept_[first].intersection(kept_[second]);
    const auto isThin = [&](int axis)
    { return common.size[axis] == 1 && all_[first].size[axis] > 1; };
    return !isOfCells_ && (isThin(0) || isThin(1) || isThin(2));
  }

  /// Null for a grid that lies on another rank.
  vtkUnsignedCharArray* ghostsOf(std::size_t index) const
  {
    return rankOf(grids_[index]) == kHere ? attributesOf(grids_[index], isOfCells_)->GetGhostArray()
                                          : nullptr;
  }

  std::vector<std::uint8_t> flagsIn(std::size_t index, const Box& box) const
  {
    std::vector<std::uint8_t> flags(product(box.size));
    if (vtkUnsignedCharArray* ghosts = ghostsOf(index))
    {
      std::uint8_t* next = flags.data();
      forEachFlagRow(ghosts, all_[index], box, [&](const std::uint8_t* row, const Index3&)
        { next = std::copy_n(row, box.size[0], next); });
    }
    return flags;
  }

  void markPeeled(std::size_t index) const
  {
    if (!ghostsOf(index))
    {
      return;
    }
    vtkNew<vtkUnsignedCharArray> ghosts;
    ghosts->DeepCopy(ghostsOf(index));
    ghosts->SetName(vtkDataSetAttributes::GhostArrayName());
    for (const Box& layer : without({ real_[index] }, kept_[index]))
    {
      forEachFlagRow(ghosts, all_[index], layer, [&](std::uint8_t* row, const Index3&)
        { std::for_each_n(row, layer.size[0], [](std::uint8_t& flags) { flags |= kDuplicate; }); });
    }
    attributesOf(grids_[index], isOfCells_)->AddArray(ghosts);
  }

  void unhide(std::size_t index, const Box& box, const std::vector<std::uint8_t>& ofOther) const
  {
    if (!ghostsOf(index))
    {
      return;
    }
    const std::uint8_t hidden = hiddenBitOf(isOfCells_);
    const std::uint8_t* other = ofOther.data();
    forEachFlagRow(ghostsOf(index), all_[index], box,
      [&](std::uint8_t* row, const Index3&)
      {
        for (Index x = 0; x < box.size[0]; ++x, ++other)
        {
          const bool isCopy = (row[x] & hidden) && !(*other & (hidden | kDuplicate));
          row[x] = isCopy ? (row[x] & ~hidden) | kDuplicate : row[x];
        }
      });
  }

  const DistributedBlocks& grids_;
  bool isOfCells_;
  std::vector<Box> all_;
  std::vector<Box> real_;
  std::vector<Box> visible_;
  std::vector<Box> kept_; // `real_` without the ghost layers that have been found
  std::vector<std::vector<std::size_t>> neighbours_;
};

/// Returns whether the mesh has hidden ghost layers.
bool markGhostsOf(const DistributedBlocks& mesh)
{
  const std::optional<std::vector<Index3>> offsets = offsetsOnOneLattice(
    mesh, mapped(mesh, [](vtkDataSet* grid) { return entriesOf(grid, false); }));
  if (!offsets)
  {
    return false;
  }
  Layers points(mesh, *offsets, false);
  Layers cells(mesh, *offsets, true);
  if (cells.findGhosts())
  {
    cells.markGhosts(); // the corners of the other cells are then the real points
  }
  else if (!points.findGhosts())
  {
    return false;
  }
  points.markGhosts();
  return true;
}

} // namespace

vtkSmartPointer<vtkDataObject> withHiddenGhostsAsDuplicates(vtkDataObject* data, const Ranks& ranks)
{
  const std::vector<vtkDataSet*> blocks = vtkCompositeDataSet::GetDataSets(data);
  if ((blocks.size() < 2 && !ranks.areSeveral()) || !ranks.any(anyOf(blocks, hasHiddenLayer)))
  {
    return data;
  }
  const auto copy = vtk::TakeSmartPointer(data->NewInstance());
  bool hasAny = false;
  for (const DistributedBlocks& mesh : meshesAmong(copyVolume(data, copy, ranks)))
  {
    hasAny |= markGhostsOf(mesh);
  }
  return hasAny ? copy.Get() : data;
}

} // namespace vkern
