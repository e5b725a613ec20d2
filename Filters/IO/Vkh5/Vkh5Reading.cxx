#include "Grid/Blanking.h"
#include "Grid/Volume.h"
#include "IO/Hdf5Input.h"
#include "IO/Vkh5/Vkh5Array.h"
#include "IO/Vkh5/Vkh5Dataset.h"
#include "IO/Vkh5/Vkh5Outline.h"
#include "IO/Vkh5/Vkh5Root.h"
#include "IO/Vkh5/Vkh5Series.h"
#include "IO/Vkh5/Vkh5Storing.h"
#include "IO/Vkh5/Vkh5Values.h"
#include "SparseData/BlockMesh.h"
#include "SparseData/SparseVolume.h"
#include "core/Error.h"
#include "core/Overlaps.h"

#include <vtkAMRBox.h>
#include <vtkDataArraySelection.h>
#include <vtkDataAssembly.h>
#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkOverlappingAMR.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>
#include <vtkUniformGrid.h>
#include <vtkUnstructuredGrid.h>

namespace vkern::vkh5
{
namespace
{

/// ParaView 6.1 also writes plain images as blocks of AMR, which earlier releases cannot hold.
vtkSmartPointer<vtkUniformGrid> amrBlockOf(vtkDataObject* data)
{
  if (!vtkImageData::SafeDownCast(data))
  {
    return nullptr;
  }
  const auto block = vtkSmartPointer<vtkUniformGrid>::New();
  block->ShallowCopy(data);
  return block;
}

class Reader
{
public:
  Reader(const h5::Node& root, const Choice& choice, const Progress& progress)
    : choice_(choice)
    , progress_(progress)
    , walk_(root)
  {
  }

  /// Null for a block that is empty, or another piece's.
  vtkSmartPointer<vtkDataObject> read(const h5::Node& node, bool isRoot)
  {
    auto data = node.has("Type") ? outlineOf(node) : nullptr;
    if (!data || (!isRoot && extentOf(data) && gridsSeen_++ % choice_.pieces != choice_.piece))
    {
      return nullptr;
    }
    if (extentOf(data))
    {
      readGrid(node, vtkDataSet::SafeDownCast(data), isRoot);
    }
    else if (auto* amr = vtkUniformGridAMR::SafeDownCast(data))
    {
      readAmr(node, amr);
    }
    else
    {
      readTree(node, data);
    }
    readArrays(node, data, vtkDataObject::FIELD, {}, {}, {});
    return data;
  }

private:
  void readGrid(const h5::Node& node, vtkDataSet* grid, bool isRoot)
  {
    const Box whole = boxOf(extentOf(grid));
    const Index3 cells = sizeOf(grid, true);
    const Box wanted = isRoot && choice_.points ? choice_.points->intersection(whole) : whole;
    if (isRoot && choice_.ranks.areSeveral())
    {
      isPieceOfWhole_ =
        !choice_.ranks.any(!wanted.contains(pieceOf(whole, choice_.piece, choice_.pieces)));
    }
    setExtent(grid, wanted);
    if (wanted.isEmpty())
    {
      return;
    }
    const Box points = wanted.relativeTo(whole.origin);
    const auto readGeometry =
      [&](const char* link, const Index3& size, const Box& box, int components)
    {
      const h5::Node child = arrayIn(node, link);
      const vtkSmartPointer array = vtkDataArray::SafeDownCast(
        readArray(child, size, box, { choice_.backend, {}, false, isPieceOfWhole_ }));
      // Only a curvilinear grid's points may be compressed.
      if (!array || array->GetNumberOfComponents() != components ||
        (components == 1 && !array->HasStandardMemoryLayout()))
      {
        child.refuse("holds no coordinates");
      }
      return array;
    };
    if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(grid))
    {
      const auto readAxis = [&](const char* link, int axis)
      {
        return readGeometry(link, { whole.size[axis], 1, 1 },
          { { points.origin[axis], 0, 0 }, { points.size[axis], 1, 1 } }, 1);
      };
      rectilinear->SetXCoordinates(readAxis("XCoordinates", 0));
      rectilinear->SetYCoordinates(readAxis("YCoordinates", 1));
      rectilinear->SetZCoordinates(readAxis("ZCoordinates", 2));
    }
    if (auto* curvilinear = vtkStructuredGrid::SafeDownCast(grid))
    {
      vtkNew<vtkPoints> positions;
      positions->SetData(readGeometry("Points", whole.size, points, 3));
      curvilinear->SetPoints(positions);
    }
    const Progress progress =
      isRoot ? progress_ : Progress([&](double) { return !progress_ || progress_(0); });
    readArrays(node, grid, vtkDataObject::POINT, whole.size, points, partOf(progress, 0, 1, 2));
    readArrays(
      node, grid, vtkDataObject::CELL, cells, cellsOf(points, cells), partOf(progress, 1, 1, 2));
  }

  void readArrays(const h5::Node& node, vtkDataObject* data, int kind, const Index3& size,
    const Box& box, const Progress& progress)
  {
    if (!node.hasChild(kAttributeGroups[kind]))
    {
      return;
    }
    const h5::Node group = node.child(kAttributeGroups[kind]);
    const std::vector<std::string> links = arrayLinksIn(group);
    Index done = 0;
    for (const std::string& link : links)
    {
      const h5::Node child = arrayIn(group, link);
      const Progress own = partOf(progress, done++, 1, static_cast<Index>(links.size()));
      if (kind == vtkDataObject::FIELD)
      {
        const Index3 row{ tupleCountOf(child), 1, 1 };
        data->GetFieldData()->AddArray(
          readArray(child, row, { {}, row }, { choice_.backend, own }));
        continue;
      }
      const std::string name = nameOfArray(child);
      if (!tellsBlanking(name) && choice_.arrays[kind]->ArrayExists(name.c_str()) &&
        !choice_.arrays[kind]->ArrayIsEnabled(name.c_str()))
      {
        continue;
      }
      const int place = data->GetAttributes(kind)->AddArray(readArray(
        child, size, box, { choice_.backend, own, !tellsBlanking(name), isPieceOfWhole_ }));
      for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
      {
        const char* key = vtkDataSetAttributes::GetAttributeTypeAsString(role);
        if (group.has(key) && group.text(key) == link)
        {
          data->GetAttributes(kind)->SetActiveAttribute(place, role);
        }
      }
    }
  }

  void readTree(const h5::Node& node, vtkDataObject* data)
  {
    const auto readAll = [&](auto* tree, auto setBlock)
    {
      walk_.forEachIn(node.child("Blocks"),
        [&](unsigned number, const h5::Node& block)
        {
          if (!setBlock(number, read(block, false)))
          {
            block.refuse("cannot be a block of its parent");
          }
          if (block.has("Name"))
          {
            tree->GetMetaData(number)->Set(vtkCompositeDataSet::NAME(), block.text("Name"));
          }
        });
    };
    if (auto* tree = vtkMultiBlockDataSet::SafeDownCast(data))
    {
      readAll(tree, [&](unsigned number, vtkDataObject* block)
        { return tree->SetBlock(number, block), tree->GetNumberOfBlocks() > number; });
    }
    else if (auto* tree = vtkPartitionedDataSet::SafeDownCast(data))
    {
      readAll(tree, [&](unsigned number, vtkDataObject* block)
        { return (!block || extentOf(block)) && (tree->SetPartition(number, block), true); });
    }
    else if (auto* tree = vtkPartitionedDataSetCollection::SafeDownCast(data))
    {
      readAll(tree,
        [&](unsigned number, vtkDataObject* block)
        {
          tree->SetPartitionedDataSet(number, vtkPartitionedDataSet::SafeDownCast(block));
          return !block || vtkPartitionedDataSet::SafeDownCast(block);
        });
      readAssembly(node, tree);
    }
    else
    {
      node.refuse("holds boxes within a composite");
    }
  }

  static void readAssembly(const h5::Node& node, vtkPartitionedDataSetCollection* tree)
  {
    if (node.hasChild("Assembly"))
    {
      const h5::Dataset text(node.child("Assembly"));
      const auto bytes =
        static_cast<Index>(text.layout().dims.empty() ? 0 : text.layout().dims.front());
      const Buffer xml = readRow(text, ScalarType::UInt8, bytes);
      vtkNew<vtkDataAssembly> assembly;
      assembly->InitializeFromXML(std::string(static_cast<const char*>(xml.get()), bytes).c_str());
      tree->SetDataAssembly(assembly);
    }
  }

  void readAmr(const h5::Node& node, vtkUniformGridAMR* amr)
  {
    const h5::Node levels = node.child("Levels");
    std::vector<int> counts;
    walk_.forEachIn(levels, [&](unsigned /*level*/, const h5::Node& blocks)
      { counts.push_back(static_cast<int>(blocks.childNames().size())); });
    if (counts.empty())
    {
      return;
    }
    auto* overlapping = vtkOverlappingAMR::SafeDownCast(amr);
    amr->Initialize(static_cast<int>(counts.size()), counts.data());
    amr->SetGridDescription(node.getOne<int>("GridDescription"));
    if (overlapping)
    {
      overlapping->SetOrigin(node.get<double>("Origin", 3).data());
    }
    for (unsigned level = 0; level < counts.size(); ++level)
    {
      const h5::Node blocks = levels.child(std::to_string(level));
      if (overlapping)
      {
        overlapping->SetSpacing(level, blocks.get<double>("Spacing", 3).data());
      }
      walk_.forEachIn(blocks,
        [&](unsigned number, const h5::Node& block)
        {
          if (overlapping)
          {
            overlapping->SetAMRBox(level, number, vtkAMRBox(block.get<int>("AMRBox", 6).data()));
          }
          amr->SetDataSet(level, number, amrBlockOf(read(block, false)));
        });
    }
  }

  const Choice& choice_;
  const Progress& progress_;
  Walk walk_;
  int gridsSeen_ = 0;
  bool isPieceOfWhole_ = false;
};

} // namespace

File::File(const std::string& path)
  : root_(rootOf(h5::openInput(path)))
{
  if (const h5::Node file = root_.root(); isSeries(file))
  {
    times_ = timesIn(file);
    root_ = stepIn(file, 0);
  }
  else if (root_.has("Time"))
  {
    times_ = { root_.getOne<double>("Time") };
  }
}

void File::goToStep(std::size_t step)
{
  if (times_.size() > 1)
  {
    root_ = stepIn(root_.root(), static_cast<Index>(step));
  }
}

vtkSmartPointer<vtkDataObject> File::outline() const
{
  return outlineOf(root_);
}

vtkSmartPointer<vtkDataObject> File::boxedOutline() const
{
  const bool isBoxes = dataTypeOf(root_) == VTK_UNSTRUCTURED_GRID;
  return isBoxes && root_.child("Volume").has("Type") ? outlineOf(root_.child("Volume")) : nullptr;
}

void File::listArrays(vtkDataArraySelection* ofPoints, vtkDataArraySelection* ofCells) const
{
  Walk walk(root_);
  listArraysIn(dataTypeOf(root_) == VTK_UNSTRUCTURED_GRID ? root_.child("Volume") : root_,
    { ofPoints, ofCells }, walk);
}

vtkSmartPointer<vtkDataObject> File::read(const Choice& choice, const Progress& progress) const
{
  if (dataTypeOf(root_) != VTK_UNSTRUCTURED_GRID)
  {
    const auto data = Reader(root_, choice, progress).read(root_, true);
    requireExpandable(vtkCompositeDataSet::GetDataSets(data));
    return data;
  }
  const auto boxes = vtkSmartPointer<vtkUnstructuredGrid>::New();
  Choice own = choice;
  own.points.reset();
  if (const auto outline = boxedOutline(); extentOf(outline))
  {
    own.points = pieceOf(boxOf(extentOf(outline)), choice.piece, choice.pieces);
  }
  const auto volume = Reader(root_, own, progress).read(root_.child("Volume"), true);
  if (!volume)
  {
    root_.refuse("has no volume");
  }
  fillBoxes(volume, boxes, choice.backend, choice.ranks);
  return boxes;
}

} // namespace vkern::vkh5
