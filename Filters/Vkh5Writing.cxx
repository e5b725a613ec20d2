#include "Boxes.h"
#include "Hdf5Output.h"
#include "Vkh5Array.h"
#include "Vkh5Dataset.h"
#include "Vkh5Values.h"
#include "Volume.h"
#include "runtime/Error.h"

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

namespace vkern::vkh5
{
namespace
{

class Writer
{
public:
  Writer(vtkDataObject* data, const Progress& progress)
    : progress_(progress)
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
    node.set("WholeExtent", std::vector<int>(extentOf(grid), extentOf(grid) + 6));
    const Index3 size = sizeOf(grid, false);
    if (auto* image = vtkImageData::SafeDownCast(grid))
    {
      const double* direction = image->GetDirectionMatrix()->GetData();
      node.set("Origin", std::vector<double>(image->GetOrigin(), image->GetOrigin() + 3));
      node.set("Spacing", std::vector<double>(image->GetSpacing(), image->GetSpacing() + 3));
      node.set("Direction", std::vector<double>(direction, direction + 9));
    }
    if (product(size) == 0)
    {
      return;
    }
    const auto writeGeometry =
      [&](const std::string& link, vtkDataArray* array, const Index3& places, bool isRow)
    {
      if (!array || array->GetNumberOfTuples() != product(places))
      {
        throw InputError("a grid's " + link + " do not match its extent");
      }
      writeArray(node, link, array, places, isRow, {});
    };
    if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(grid))
    {
      writeGeometry("XCoordinates", rectilinear->GetXCoordinates(), { size[0], 1, 1 }, true);
      writeGeometry("YCoordinates", rectilinear->GetYCoordinates(), { size[1], 1, 1 }, true);
      writeGeometry("ZCoordinates", rectilinear->GetZCoordinates(), { size[2], 1, 1 }, true);
    }
    if (auto* curvilinear = vtkStructuredGrid::SafeDownCast(grid))
    {
      writeGeometry("Points",
        curvilinear->GetPoints() ? curvilinear->GetPoints()->GetData() : nullptr, size, false);
    }
    writeArrays(node, grid, vtkDataObject::POINT);
    writeArrays(node, grid, vtkDataObject::CELL);
  }

  void writeArrays(const h5::Node& node, vtkDataObject* data, int kind)
  {
    vtkFieldData* arrays = data->GetAttributesAsFieldData(kind);
    if (!arrays || arrays->GetNumberOfArrays() == 0)
    {
      return;
    }
    const h5::Node group = node.addGroup(kAttributeGroups[kind]);
    for (int index = 0; index < arrays->GetNumberOfArrays(); ++index)
    {
      vtkAbstractArray* array = arrays->GetAbstractArray(index);
      std::string link = linkNameOf(array->GetName() ? array->GetName() : "");
      link = link.empty() || group.hasChild(link) ? "%" + std::to_string(index) + "%" : link;
      if (kind == vtkDataObject::FIELD)
      {
        writeArray(group, link, array, { array->GetNumberOfTuples(), 1, 1 }, true, {});
        continue;
      }
      const Index3 size = sizeOf(vtkDataSet::SafeDownCast(data), kind == vtkDataObject::CELL);
      requireLength(array, size, kind == vtkDataObject::CELL);
      writeArray(
        group, link, array, size, false, partOf(progress_, arraysDone_++, 1, arraysInAll_));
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
      for (unsigned number = 0; number < count; ++number)
      {
        writeBlock(blocks, number, blockAt(number),
          tree->HasMetaData(number) ? tree->GetMetaData(number) : nullptr, depth);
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
        const h5::Node block =
          writeBlock(blocks, number, amr->GetDataSet(level, number), nullptr, depth);
        if (overlapping)
        {
          std::vector<int> box(6);
          overlapping->GetAMRBox(level, number).GetDimensions(box.data());
          block.set("AMRBox", box);
        }
      }
    }
  }

  const Progress& progress_;
  Index arraysInAll_ = 0;
  Index arraysDone_ = 0;
};

} // namespace

void writeFile(const std::string& path, vtkDataObject* data, const Progress& progress)
{
  h5::writeFile(path,
    [&](const h5::Node& file, const std::function<void()>& requireWritten)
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
      Writer(data, untilFailure).write(root, data);
    });
}

} // namespace vkern::vkh5
