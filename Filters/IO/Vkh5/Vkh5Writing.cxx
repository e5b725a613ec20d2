#include "Grid/Volume.h"
#include "IO/Hdf5Output.h"
#include "IO/Vkh5/Vkh5Array.h"
#include "IO/Vkh5/Vkh5Dataset.h"
#include "IO/Vkh5/Vkh5Ranges.h"
#include "IO/Vkh5/Vkh5SubExtents.h"
#include "IO/Vkh5/Vkh5Values.h"
#include "SparseData/BlockMesh.h"
#include "core/Error.h"

#include <vtkAMRBox.h>
#include <vtkDataAssembly.h>
#include <vtkDataObjectTypes.h>
#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkMatrix3x3.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkOverlappingAMR.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>
#include <vtkUniformGrid.h>
#include <vtkVersionMacros.h>

namespace vkern::vkh5
{
namespace
{

class Writer
{
public:
  Writer(vtkDataObject* data, const std::map<vtkDataSet*, GridSubExtent>& subExtents,
    const Progress& progress, const Ranks& ranks)
    : subExtents_(subExtents)
    , progress_(progress)
    , ranks_(ranks)
  {
    vtkDataObject* volume = volumeIn(data);
    for (vtkDataSet* grid : vtkCompositeDataSet::GetDataSets(volume ? volume : data))
    {
      arraysInAll_ += attributesOf(grid, false)->GetNumberOfArrays() +
        attributesOf(grid, true)->GetNumberOfArrays();
    }
  }

  void write(const h5::Node& node, vtkDataObject* data, int depth = 0)
  {
    if (depth > kDeepestNesting)
    {
      throw InputError(
        "its blocks are nested more than " + std::to_string(kDeepestNesting) + " deep");
    }
    if (vtkDataObject* volume = volumeIn(data))
    {
      if (const std::string added = arrayAddedTo(data); !added.empty())
      {
        throw InputError("the array '" + added +
          "' lies on the boxes, and the format holds only their grid. Save the boxes as they were "
          "before it was added");
      }
      node.setText("Type", kBoxesType);
      write(node.addGroup("Volume"), volume, depth + 1);
      return;
    }
    if (extentOf(data))
    {
      writeGrid(node, vtkDataSet::SafeDownCast(data));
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
    node.setText("Type",
      std::string(vtkDataObjectTypes::GetClassNameFromTypeId(data->GetDataObjectType())).substr(3));
    writeArrays(node, data, vtkDataObject::FIELD);
  }

private:
  void writeGrid(const h5::Node& node, vtkDataSet* grid)
  {
    const Index3 size = sizeOf(grid, false);
    if (product(size) > 0 && node.has("WholeExtent") &&
      boxOf(node.get<int>("WholeExtent", 6).data()).isEmpty())
    {
      // An earlier rank has an empty grid in this one's place.
      for (const char* attribute : { "Type", "WholeExtent", "Origin", "Spacing", "Direction" })
      {
        node.remove(attribute);
      }
    }
    const GridSubExtent* subExtent = subExtents_.count(grid) > 0 ? &subExtents_.at(grid) : nullptr;
    const auto whole = asExtent(subExtent ? subExtent->wholePoints : boxOf(extentOf(grid)));
    node.set("WholeExtent", std::vector(whole.begin(), whole.end()));
    if (auto* image = vtkImageData::SafeDownCast(grid))
    {
      const double* direction = image->GetDirectionMatrix()->GetData();
      const double* origin = subExtent ? subExtent->origin.data() : image->GetOrigin();
      node.set("Origin", std::vector<double>(origin, origin + 3));
      node.set("Spacing", std::vector<double>(image->GetSpacing(), image->GetSpacing() + 3));
      node.set("Direction", std::vector<double>(direction, direction + 9));
    }
    if (product(size) == 0)
    {
      return;
    }
    const auto writeGeometry =
      [&](const std::string& link, vtkDataArray* array, std::optional<int> axis)
    {
      const auto along = [&](const Index3& all, Index rest)
      { return axis ? Index3{ all[*axis], rest, rest } : all; };
      const Index3 places = along(size, 1);
      std::optional<SubExtent> own;
      if (subExtent)
      {
        const SubExtent& points = subExtent->arrays[0];
        own = { along(points.wholeSize, 1), along(points.origin, 0),
          { along(points.used.origin, 0), along(points.used.size, 1) } };
      }
      if (!array || array->GetNumberOfTuples() != product(places))
      {
        throw InputError("a grid's " + link + " do not match its extent");
      }
      writeArray(node, link, array, places, axis.has_value(), {}, own);
    };
    if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(grid))
    {
      writeGeometry("XCoordinates", rectilinear->GetXCoordinates(), 0);
      writeGeometry("YCoordinates", rectilinear->GetYCoordinates(), 1);
      writeGeometry("ZCoordinates", rectilinear->GetZCoordinates(), 2);
    }
    if (auto* curvilinear = vtkStructuredGrid::SafeDownCast(grid))
    {
      writeGeometry(
        "Points", curvilinear->GetPoints() ? curvilinear->GetPoints()->GetData() : nullptr, {});
    }
    for (const int kind : { vtkDataObject::POINT, vtkDataObject::CELL })
    {
      subExtent ? writeSubExtent(node, grid, kind, *subExtent) : writeArrays(node, grid, kind);
    }
  }

  /// Ghost layers are left out. All ranks or none have a ghost array for the rest.
  void writeSubExtent(
    const h5::Node& node, vtkDataSet* grid, int kind, const GridSubExtent& subExtent)
  {
    const auto copy = vtk::TakeSmartPointer(grid->NewInstance());
    copy->ShallowCopy(grid);
    if (!subExtent.needsGhosts[kind])
    {
      copy->GetAttributes(kind)->RemoveArray(vtkDataSetAttributes::GhostArrayName());
    }
    else if (!copy->GetAttributes(kind)->GetGhostArray())
    {
      kind == vtkDataObject::POINT ? copy->AllocatePointGhostArray()
                                   : copy->AllocateCellGhostArray();
    }
    writeArrays(node, copy, kind, subExtent.arrays[kind]);
  }

  void writeArrays(const h5::Node& node, vtkDataObject* data, int kind,
    const std::optional<SubExtent>& subExtent = {})
  {
    vtkFieldData* arrays = data->GetAttributesAsFieldData(kind);
    if (!arrays || arrays->GetNumberOfArrays() == 0 ||
      (!subExtent && node.hasChild(kAttributeGroups[kind])))
    {
      return;
    }
    const h5::Node group = node.addGroup(kAttributeGroups[kind]);
    for (int index = 0; index < arrays->GetNumberOfArrays(); ++index)
    {
      vtkAbstractArray* array = arrays->GetAbstractArray(index);
      std::string link = linkNameOf(nameOf(array));
      link = link.empty() || (!subExtent && group.hasChild(link))
        ? "%" + std::to_string(index) + "%"
        : link;
      if (kind == vtkDataObject::FIELD)
      {
        writeArray(group, link, array, { array->GetNumberOfTuples(), 1, 1 }, true, {});
        continue;
      }
      const Index3 size = sizeOf(vtkDataSet::SafeDownCast(data), kind == vtkDataObject::CELL);
      requireLength(array, size, kind == vtkDataObject::CELL);
      writeArray(group, link, array, size, false, partOf(progress_, arraysDone_++, 1, arraysInAll_),
        subExtent);
      for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
      {
        if (data->GetAttributes(kind)->GetAbstractAttribute(role) == array)
        {
          group.setText(vtkDataSetAttributes::GetAttributeTypeAsString(role), link);
        }
      }
    }
  }

  /// Blocks that are null have a group without a type.
  h5::Node writeBlock(
    const h5::Node& blocks, unsigned number, vtkDataObject* block, vtkInformation* notes, int depth)
  {
    const h5::Node node = blocks.addGroup(std::to_string(number));
    if (notes && notes->Has(vtkCompositeDataSet::NAME()))
    {
      node.setText("Name", notes->Get(vtkCompositeDataSet::NAME()));
    }
    if (block)
    {
      write(node, block, depth + 1);
    }
    return node;
  }

  /// Returns false for data that is no tree.
  bool writeTree(const h5::Node& node, vtkDataObject* data, int depth)
  {
    const auto writeAll = [&](auto* tree, unsigned count, auto blockAt)
    {
      const h5::Node blocks = node.addGroup("Blocks");
      // Each rank numbers its partitions from zero.
      const bool appends =
        ranks_.areSeveral() && tree->GetDataObjectType() == VTK_PARTITIONED_DATA_SET;
      for (unsigned number = 0; number < count; ++number)
      {
        vtkDataObject* block = blockAt(number);
        if (!appends || (block && block->GetNumberOfElements(vtkDataObject::POINT) > 0))
        {
          writeBlock(blocks, appends ? blocks.childCount() : number, block,
            tree->HasMetaData(number) ? tree->GetMetaData(number) : nullptr, depth);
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
    if (tree && tree->GetDataAssembly() && !node.hasChild("Assembly"))
    {
      std::string xml = tree->GetDataAssembly()->SerializeToXML(vtkIndent());
      writeRow(node, "Assembly", reinterpret_cast<std::uint8_t*>(xml.data()),
        static_cast<Index>(xml.size()));
    }
    return tree &&
      writeAll(tree, tree->GetNumberOfPartitionedDataSets(),
        [&](unsigned number) { return tree->GetPartitionedDataSet(number); });
  }

  void writeAmr(const h5::Node& node, vtkUniformGridAMR* amr, int depth)
  {
    auto* overlapping = vtkOverlappingAMR::SafeDownCast(amr);
    const h5::Node levels = node.addGroup("Levels");
    if (amr->GetNumberOfLevels() == 0)
    {
      return;
    }
    node.setOne("GridDescription", amr->GetGridDescription());
    if (overlapping)
    {
      node.set(
        "Origin", std::vector<double>(overlapping->GetOrigin(), overlapping->GetOrigin() + 3));
    }
    for (unsigned level = 0; level < amr->GetNumberOfLevels(); ++level)
    {
      const h5::Node blocks = levels.addGroup(std::to_string(level));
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
        const h5::Node block = writeBlock(blocks, number, grid, nullptr, depth);
        if (overlapping)
        {
          std::vector<int> box(6);
          overlapping->GetAMRBox(level, number).GetDimensions(box.data());
          block.set("AMRBox", box);
        }
      }
    }
  }

  const std::map<vtkDataSet*, GridSubExtent>& subExtents_;
  const Progress& progress_;
  const Ranks& ranks_;
  Index arraysInAll_ = 0;
  Index arraysDone_ = 0;
};

} // namespace

void writeFile(
  const std::string& path, vtkDataObject* data, const Progress& progress, const Ranks& ranks)
{
  const auto subExtents = subExtentsOf(volumeIn(data) ? volumeIn(data) : data, ranks);
  const auto fill = [&](const h5::Node& file, const std::function<void()>& requireWritten)
  {
    const h5::Node root = file.addGroup(kRoot);
    root.set("Version", std::vector{ 1, 0 }); // of VTKHDF
    root.setOne(kVersionKey, kVersion);
    if (data->GetInformation()->Has(vtkDataObject::DATA_TIME_STEP()))
    {
      root.setOne("Time", data->GetInformation()->Get(vtkDataObject::DATA_TIME_STEP()));
    }
    const Progress untilFailure = [&](double share)
    {
      requireWritten();
      return !progress || progress(share);
    };
    Writer(data, subExtents, untilFailure, ranks).write(root, data);
    writeRangeTables(file);
  };
  for (int turn = 0; turn < ranks.count(); ++turn)
  {
    if (turn == ranks.rank())
    {
      h5::writeFile(path, turn == 0, fill);
    }
    ranks.barrier();
  }
}

} // namespace vkern::vkh5
