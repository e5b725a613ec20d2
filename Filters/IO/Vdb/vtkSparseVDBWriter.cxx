#include "IO/Vdb/vtkSparseVDBWriter.h"

#include "Arrays/ArraySelection.h"
#include "Arrays/MissingValues.h"
#include "Grid/Blanking.h"
#include "Grid/BlockOwnership.h"
#include "Grid/Parallel.h"
#include "IO/AtomicFile.h"
#include "IO/Vdb/VdbFile.h"
#include "SparseData/BlockMesh.h"
#include "SparseData/SparseVolume.h"
#include "core/Error.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkMatrix4x4.h>
#include <vtkObjectFactory.h>

namespace vkern
{
namespace
{

/// A cell's value lies at its centre.
std::array<std::array<double, 4>, 3> transformOf(const OwnedPiece& piece, bool ofCells)
{
  auto* image = vtkImageData::SafeDownCast(piece.grid);
  const Box points = boxOf(image->GetExtent());
  std::array<std::array<double, 4>, 3> rows{};
  for (int row = 0; row < 3; ++row)
  {
    std::copy_n(image->GetIndexToPhysicalMatrix()->Element[row], 4, rows[row].begin());
    for (int axis = 0; axis < 3; ++axis)
    {
      const double centre = ofCells && points.size[axis] > 1 ? 0.5 : 0;
      rows[row][3] += rows[row][axis] *
        (static_cast<double>(points.origin[axis] - piece.all.origin[axis]) + centre);
    }
  }
  return rows;
}

/// Each array keeps its own active voxels. The names of plain arrays are added to `leftOut`.
void addVolumes(vtkDataObject* data, const DistributedBlocks& grids, bool ofCells,
  std::vector<VdbVolume>& volumes, std::string& leftOut)
{
  const std::vector<std::string> all{ kAllArrays };
  for (const VolumeArray& array :
    ofCells ? selectArrays(grids, {}, all) : selectArrays(grids, all, {}))
  {
    const BlockOwnership ownership = ownershipOf(data,
      grids.where([&](vtkDataSet* grid)
        { return attributesOf(grid, ofCells)->HasArray(array.name.c_str()); }),
      ofCells);
    std::vector<sparse::HeldMap> held;
    std::vector<sparse::Tuple> backgrounds;
    for (const OwnedPiece& piece : ownership.pieces)
    {
      std::optional<sparse::BlockMap> map;
      vtkDataArray* values = attributesOf(piece.grid, ofCells)->GetArray(array.name.c_str());
      if (const SparseForm form = sparseFormOf(values, piece.all.size, Backend::Cpu))
      {
        map = form->mapAt(piece.all.origin);
        sparse::Format& format = map->channels.front().format;
        format.name = array.name;
        format.fills = fillValuesOf(values);
        backgrounds.push_back(format.background);
      }
      held.push_back(heldPartOf(map, piece, ownership.foreignBits() | ownership.hiddenBits()));
    }
    backgrounds = grids.ranks().allGatherV(backgrounds);
    if (backgrounds.empty())
    {
      leftOut += tellsBlanking(array.name) ? "" : ", '" + array.name + "'";
      continue;
    }
    const auto pieces = static_cast<std::ptrdiff_t>(array.pieces.size());
    if (!ownership.whole ||
      std::count(backgrounds.begin(), backgrounds.end(), backgrounds.front()) != pieces)
    {
      throw InputError("the blocks of '" + array.name +
        "' must tile one lattice, and be sparse with one type and background. Choose one with "
        "Extract Block");
    }
    // OpenVDB writes a tree from one process.
    const auto whole =
      fetch(held, { boxOnRank(0, *ownership.whole, grids.ranks()) }, grids.ranks());
    volumes.push_back({ whole.front().value_or(sparse::BlockMap()),
      transformOf(ownership.pieces.front(), ofCells) });
  }
}

} // namespace
} // namespace vkern

vtkStandardNewMacro(vtkSparseVDBWriter);

void vtkSparseVDBWriter::WriteTo(const std::string& path, vtkDataObject* data)
{
  data = vkern::requireCurrentVolumeIn(data) ? vkern::volumeIn(data) : data;
  const vkern::DistributedBlocks grids = vkern::requireGrids(data, vkern::allRanks());
  if (!allOf(grids, [](vtkDataSet* grid) { return vtkImageData::SafeDownCast(grid); }))
  {
    throw vkern::InputError("VDB's voxels are evenly spaced, so the grid must be an image. Apply "
                            "Resample To Image before To Sparse Blocks");
  }
  std::vector<vkern::VdbVolume> volumes;
  std::string leftOut;
  for (int onCells = 0; onCells < 2 && !grids.empty(); ++onCells)
  {
    vkern::addVolumes(data, grids, onCells == 1, volumes, leftOut);
  }
  if (volumes.empty())
  {
    throw vkern::InputError("the input has no sparse array. Apply To Sparse Blocks first");
  }
  if (grids.ranks().rank() == 0)
  {
    vkern::writeStream(
      path, [&](std::ostream& file) { vkern::writeVdb(volumes, this->Nano, file); });
    if (!leftOut.empty())
    {
      vtkWarningMacro(<< "'" << this->GetFileName() << "' lacks the arrays that are not sparse: "
                      << leftOut.substr(2) << ". To save them, choose them in To Sparse Blocks.");
    }
  }
}
