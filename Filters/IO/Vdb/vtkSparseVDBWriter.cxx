#include "IO/Vdb/vtkSparseVDBWriter.h"

#include "Arrays/ArraySource.h"
#include "Arrays/MemoryLimit.h"
#include "Arrays/MissingValues.h"
#include "Core/Execution.h"
#include "Grid/Blanking.h"
#include "Grid/Parallel.h"
#include "IO/AtomicFile.h"
#include "IO/Vdb/BlocksToGrids.h"
#include "SparseData/BlockMesh.h"
#include "SparseData/SparseVolume.h"
#include "sparse/Sparsify.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkObjectFactory.h>

#include <cmath>
#include <map>

using namespace vkern;

namespace
{

/// Returns the voxels that are not zero, because that is what a fog volume leaves out.
sparse::BlockMap fogOf(const ArrayPiece& piece, const Box& domain, const Progress& progress)
{
  const auto source = sourceOf(piece.array, piece.size);
  const Shape& shape = source->shape();
  const sparse::Format format{ nameOf(piece.array), shape.type, shape.components,
    sparse::tupleOf(0, shape.type, shape.components) };
  // A product with a mask has negative zeros, which awayFromBackground() would keep.
  std::vector<sparse::Selector> selectors = inRange(format, 0, 0);
  for (sparse::Selector& selector : selectors)
  {
    selector.takesInside = false;
  }
  const sparse::Topology topology = sparse::findActive(
    { { source, selectors } }, { domain, vdb::kLeafSide }, Backend::Cpu, partOf(progress, 0, 1, 2));
  requireMemory("the voxels of '" + format.name + "' that are not zero take",
    static_cast<double>(format.shapeOf(topology.voxels).bytes()),
    "Save a part of it, or a coarser grid from Volume Downsample");
  return { topology,
    { gather(topology, *source, format, Backend::Cpu, partOf(progress, 1, 1, 2)) } };
}

/// Returns all of the array on the first rank, as OpenVDB writes from one process. Collective.
std::optional<sparse::BlockMap> gatheredMapOf(
  const VolumeArray& array, const BlockOwnership& ownership, const Progress& progress)
{
  std::map<vtkDataSetAttributes*, const ArrayPiece*> pieces;
  for (const ArrayPiece& piece : array.pieces)
  {
    pieces[piece.attributes] = &piece;
  }
  const auto count = static_cast<Index>(ownership.pieces.size());
  std::vector<sparse::HeldMap> held;
  std::vector<sparse::Tuple> backgrounds;
  for (const OwnedPiece& owned : ownership.pieces)
  {
    std::optional<sparse::BlockMap> map;
    const ArrayPiece* piece = pieces[attributesOf(owned.grid, array.isOnCells)];
    if (piece && owned.isHere())
    {
      const SparseForm form = sparseFormOf(piece->array, piece->size, Backend::Cpu);
      map = form
        ? form->mapAt(owned.all.origin)
        : fogOf(*piece, owned.all, partOf(progress, static_cast<Index>(held.size()), 1, count));
      map->channels.front().format.name = array.name;
      backgrounds.push_back(map->channels.front().format.background);
    }
    held.push_back(heldPartOf(map, owned, ownership.foreignBits() | ownership.hiddenBits()));
  }
  const Ranks& ranks = ownership.ranks;
  backgrounds = ranks.allGatherV(backgrounds);
  if (!ownership.whole ||
    std::count(backgrounds.begin(), backgrounds.end(), backgrounds.front()) != count)
  {
    throw InputError("the blocks of '" + array.name +
      "' must tile one lattice, and have one type and background. Choose one with Extract Block, "
      "or apply Resample To Image");
  }
  return fetch(held, { boxOnRank(0, *ownership.whole, ranks) }, ranks).front();
}

Fills fillsOf(const sparse::Channel& channel, const Missing& asked, const Fills& carried)
{
  const sparse::Format& format = channel.format;
  Sources values{ searchable(std::make_shared<PlainSource>(format.backgroundViews())) };
  if (channel.values.count() > 0)
  {
    values.push_back(searchable(std::make_shared<PlainSource>(channel.views())));
  }
  return MissingValues{ asked }.find(format.name, carried, values, format.shapeOf(0), {});
}

std::vector<VolumeArray> arraysToSave(const DistributedBlocks& grids)
{
  if (!allOf(grids, [](vtkDataSet* grid) { return vtkImageData::SafeDownCast(grid); }))
  {
    throw InputError(
      "VDB's voxels are evenly spaced, so the grid must be an image. Apply Resample To Image");
  }
  std::vector<VolumeArray> arrays = selectArrays(grids, { kAllArrays }, { kAllArrays });
  eraseIf(arrays, [](const VolumeArray& array) { return tellsBlanking(array.name); });
  if (arrays.empty())
  {
    throw InputError("the input has no point or cell array of numbers");
  }
  std::for_each(arrays.begin(), arrays.end(), replaceBitsByBytes);
  return arrays;
}

} // namespace

vtkStandardNewMacro(vtkSparseVDBWriter);

void vtkSparseVDBWriter::WriteTo(const std::string& path, vtkDataObject* data)
{
  const auto valueType = enumOf(
    this->ValueType, vdb::ValueType::Original, "ValueType must be 'Auto', 'Float32' or 'Original'");
  checked(
    "Scale", this->Scale, this->Scale > 0 && std::isfinite(this->Scale), "a finite number above 0");
  data = requireCurrentVolumeIn(data) ? volumeIn(data) : data;
  const DistributedBlocks grids = requireGrids(data, allRanks());
  const std::vector<VolumeArray> arrays = arraysToSave(grids);

  // Only the first rank has an output.
  const auto saveAll = [&](vdb::Output* output)
  {
    Index done = 0;
    for (const VolumeArray& array : arrays)
    {
      const auto hasArray = [&](vtkDataSet* grid)
      { return attributesOf(grid, array.isOnCells)->HasArray(array.name.c_str()); };
      const BlockOwnership ownership = ownershipOf(data, grids.where(hasArray), array.isOnCells);
      std::optional<sparse::BlockMap> map = gatheredMapOf(
        array, ownership, partOf(progressOf(this), done++, 1, static_cast<Index>(arrays.size())));
      if (!output || !map)
      {
        continue;
      }
      sparse::Channel& channel = map->channels.front();
      channel.format.fills =
        fillsOf(channel, { this->FillValues, this->AutoFill }, fillValuesOf(array));
      const OwnedPiece& first = ownership.pieces.front();
      const vdb::Transform toWorld = vdb::transformOf(vtkImageData::SafeDownCast(first.grid),
        array.isOnCells, first.all.origin, map->topology.layout.domain, this->Scale);
      for (const vdb::OutputGrid& grid : vdb::gridsOf(*map, toWorld, valueType))
      {
        output->add(grid);
      }
    }
  };
  if (grids.ranks().rank() != 0)
  {
    saveAll(nullptr);
    return;
  }
  writeStream(path,
    [&](std::ostream& file)
    {
      vdb::Output output(file, this->Nano);
      saveAll(&output);
    });
}
