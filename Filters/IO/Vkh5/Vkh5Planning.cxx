#include "IO/Vkh5/Vkh5Planning.h"

#include "Grid/Volume.h"
#include "IO/Vkh5/Vkh5Dataset.h"
#include "IO/Vkh5/Vkh5Grids.h"
#include "IO/Vkh5/Vkh5Values.h"
#include "SparseData/BlockMesh.h"

#include <vtkAMRBox.h>
#include <vtkDataAssembly.h>
#include <vtkDataObjectTypes.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkOverlappingAMR.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkUniformGrid.h>
#include <vtkVersionMacros.h>

namespace vkern::vkh5
{
namespace
{

std::string typeNameOf(vtkDataObject* data)
{
  return std::string(vtkDataObjectTypes::GetClassNameFromTypeId(data->GetDataObjectType()))
    .substr(3);
}

class Planner
{
public:
  Planner(const Writing& writing, std::map<vtkDataSet*, Object> joined)
    : writing_(writing)
    , joined_(std::move(joined))
  {
  }

  Object write(vtkDataObject* data, int depth = 0)
  {
    if (depth > kDeepestNesting)
    {
      throw InputError(
        "its blocks are nested more than " + std::to_string(kDeepestNesting) + " deep");
    }
    Object node;
    if (vtkDataObject* volume = volumeIn(data))
    {
      if (const std::string added = arrayAddedTo(data); !added.empty())
      {
        throw InputError("the array '" + added +
          "' lies on the boxes, and the format holds only their grid. Save the boxes as they were "
          "before it was added");
      }
      node.set("Type", kBoxesType);
      // A facade could not have the size of a vast grid.
      node.add("Volume", write(volume, depth + 1))
        .forEach([](Object& each) { each.hasFacade = false; });
      return node;
    }
    if (auto* grid = vtkDataSet::SafeDownCast(data); extentOf(data))
    {
      node = joined_.count(grid) > 0 ? joined_.at(grid) : writeGrid(grid, writing_);
    }
    else if (auto* amr = vtkUniformGridAMR::SafeDownCast(data))
    {
      writeAmr(node, amr, depth);
    }
    else if (!writeTree(node, data, depth))
    {
      throw InputError(looksLikeBoxes(data)
          ? "these boxes were cut, or lost arrays, and no longer carry their sparse grid"
          : std::string("it holds a ") + data->GetClassName() +
            ", but the format holds only grids and whole boxes. Choose grids with Extract Block");
    }
    node.set("Type", typeNameOf(data));
    addFieldData(node, data->GetFieldData(), writing_);
    return node;
  }

private:
  /// Blocks that are null have a group without a type.
  Object& writeBlock(Object& blocks, vtkDataObject* block, vtkInformation* notes, int depth)
  {
    Object& node = blocks.add(
      std::to_string(blocks.children.size()), block ? write(block, depth + 1) : Object());
    node.merging = block ? node.merging : Merging::GivingWay;
    if (notes && notes->Has(vtkCompositeDataSet::NAME()))
    {
      node.set("Name", notes->Get(vtkCompositeDataSet::NAME()));
    }
    return node;
  }

  /// Returns false for data that is no tree.
  bool writeTree(Object& node, vtkDataObject* data, int depth)
  {
    const auto writeAll = [&](auto* tree, unsigned count, auto blockAt)
    {
      Object& blocks = node.add("Blocks", {});
      // Each rank numbers its partitions from zero.
      const bool appends =
        writing_.plan.hasOtherRanks() && tree->GetDataObjectType() == VTK_PARTITIONED_DATA_SET;
      blocks.merging = appends ? Merging::InTurn : Merging::ByLink;
      for (unsigned number = 0; number < count; ++number)
      {
        vtkDataObject* block = blockAt(number);
        if (!appends || (block && block->GetNumberOfElements(vtkDataObject::POINT) > 0))
        {
          writeBlock(
            blocks, block, tree->HasMetaData(number) ? tree->GetMetaData(number) : nullptr, depth);
        }
      }
      return true;
    };
    if (auto* tree = vtkMultiBlockDataSet::SafeDownCast(data))
    {
      return writeAll(
        tree, tree->GetNumberOfBlocks(), [&](unsigned number) { return tree->GetBlock(number); });
    }
    if (auto* tree = vtkPartitionedDataSet::SafeDownCast(data))
    {
      return writeAll(tree, tree->GetNumberOfPartitions(),
        [&](unsigned number) { return tree->GetPartitionAsDataObject(number); });
    }
    auto* tree = vtkPartitionedDataSetCollection::SafeDownCast(data);
    if (tree && tree->GetDataAssembly())
    {
      const std::string xml = tree->GetDataAssembly()->SerializeToXML(vtkIndent());
      node.add("Assembly", writeRow(Bytes(xml.begin(), xml.end()), writing_.plan)).merging =
        Merging::First;
    }
    return tree &&
      writeAll(tree, tree->GetNumberOfPartitionedDataSets(),
        [&](unsigned number) { return tree->GetPartitionedDataSet(number); });
  }

  void writeAmr(Object& node, vtkUniformGridAMR* amr, int depth)
  {
    auto* overlapping = vtkOverlappingAMR::SafeDownCast(amr);
    Object& levels = node.add("Levels", {});
    if (amr->GetNumberOfLevels() == 0)
    {
      return;
    }
    node.set("GridDescription", amr->GetGridDescription());
    if (overlapping)
    {
      node.set(
        "Origin", std::vector<double>(overlapping->GetOrigin(), overlapping->GetOrigin() + 3));
    }
    for (unsigned level = 0; level < amr->GetNumberOfLevels(); ++level)
    {
      Object& blocks = levels.add(std::to_string(level), {});
      if (overlapping)
      {
        std::vector<double> spacing(3);
        overlapping->GetSpacing(level, spacing.data());
        blocks.set("Spacing", spacing);
      }
      for (unsigned number = 0; number < amr->GetNumberOfDataSets(level); ++number)
      {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0) // where GetDataSet() misses plain images
        vtkDataSet* grid = amr->GetDataSetAsCartesianGrid(level, number);
#else
        vtkDataSet* grid = amr->GetDataSet(level, number);
#endif
        Object& block = writeBlock(blocks, grid, nullptr, depth);
        if (overlapping)
        {
          std::vector<int> box(6);
          overlapping->GetAMRBox(level, number).GetDimensions(box.data());
          block.set("AMRBox", box);
        }
      }
    }
  }

  Writing writing_;
  std::map<vtkDataSet*, Object> joined_;
};

/// Returns partitions that tile a lattice as one grid, which VTKHDF has a layout for. Collective.
std::optional<Object> writePartitionsAsGrid(
  vtkDataObject* data, const Writing& writing, const Ranks& ranks)
{
  const auto leaves = vtkCompositeDataSet::GetDataSets(data);
  const DistributedBlocks partitions = gridsOf(data, ranks);
  if (partitions.empty() || ranks.any(!allOf(leaves, extentOf)))
  {
    return std::nullopt;
  }
  std::optional<Object> grid = writeJoinedGrid(partitions, writing);
  if (grid)
  {
    vtkNew<vtkFieldData> fields;
    for (vtkDataObject* holder : { leaves.empty() ? data : leaves.front(), data })
    {
      for (vtkAbstractArray* array : arraysIn(holder->GetFieldData()))
      {
        fields->AddArray(array);
      }
    }
    grid->set("Type", typeNameOf(partitions.front()));
    addFieldData(*grid, fields, writing);
  }
  return grid;
}

} // namespace

Object writeDataset(vtkDataObject* data, const Writing& writing, const Ranks& ranks)
{
  vtkDataObject* volume = volumeIn(data) ? volumeIn(data) : data;
  const int type = volume->GetDataObjectType();
  if (writing.isStep && data->GetDataObjectType() == VTK_PARTITIONED_DATA_SET)
  {
    if (std::optional<Object> grid = writePartitionsAsGrid(data, writing, ranks))
    {
      return std::move(*grid);
    }
  }

  // The ranks' pieces of one leaf are one grid, but partitions are grids of their own.
  std::map<vtkDataSet*, Object> joined;
  const bool mayBeSplit = ranks.areSeveral() && type != VTK_PARTITIONED_DATA_SET &&
    type != VTK_PARTITIONED_DATA_SET_COLLECTION;
  for (const DistributedBlocks& pieces :
    mayBeSplit ? gridsOf(volume, ranks).byLeaf() : std::vector<DistributedBlocks>())
  {
    if (pieces.size() == 1)
    {
      continue;
    }
    const std::optional<Object> grid = writeJoinedGrid(pieces, writing);
    if (!grid)
    {
      throw InputError(
        "the ranks' pieces of a grid do not tile it, or do not have the same arrays. "
        "Make them partitions of their own");
    }
    for (vtkDataSet* own : pieces.here())
    {
      joined[own] = *grid;
    }
  }
  return Planner(writing, std::move(joined)).write(data);
}

} // namespace vkern::vkh5
