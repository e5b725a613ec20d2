#include "IO/Vdb/vtkSparseVDBReader.h"

#include "Core/Execution.h"
#include "Grid/Parallel.h"
#include "IO/Vdb/TreeToBlocks.h"
#include "IO/Vdb/VdbLattices.h"
#include "SparseData/BlockMesh.h"
#include "SparseData/SparseInput.h"
#include "SparseData/SparseVolume.h"
#include "sparse/MapOperations.h"

#include <vtkDataArraySelection.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnstructuredGrid.h>

#include <filesystem>
#include <set>

using namespace vkern;
using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace
{

vtkSmartPointer<vtkImageData> imageOf(const vdb::Lattice& lattice, const Box& extent)
{
  const auto image = vtkSmartPointer<vtkImageData>::New();
  if (!lattice.extent.isEmpty())
  {
    vdb::setGeometry(image, lattice.toWorld);
    setExtent(image, extent);
  }
  return image;
}

/// `grid` is the header from which the outline was made.
vdb::Tree readTreeOf(const vdb::Input& input, const vdb::GridHeader& grid)
{
  const std::vector<vdb::GridHeader>& all = input.grids();
  const auto found = std::find_if(all.begin(), all.end(),
    [&](const vdb::GridHeader& each)
    {
      return each.name == grid.name && each.obstacle.empty() && each.type == grid.type &&
        each.components == grid.components;
    });
  if (found == all.end())
  {
    throw InputError("it has changed while it was read. Reload it");
  }
  vdb::Tree tree = input.readTree(found - all.begin(), true);
  const Box bounds = tree.activeBounds();
  if (!bounds.isEmpty() && !grid.bounds.value_or(Box()).contains(bounds))
  {
    throw InputError("grid '" + grid.name +
      "' has voxels outside the bounds that the file records for it. Open the file on its own");
  }
  return tree;
}

/// The components of a staggered vector belong to the voxel's lower faces, and their names say so.
void label(const vdb::GridHeader& grid, vtkPointData* arrays)
{
  const char* name = grid.name.c_str();
  if (grid.components == 1 && (!arrays->GetScalars() || grid.name == "density"))
  {
    arrays->SetActiveScalars(name);
  }
  if (grid.components == 3 && !arrays->GetVectors())
  {
    arrays->SetActiveVectors(name);
  }
  for (int axis = 0; axis < 3 && grid.components == 3 && grid.isStaggered; ++axis)
  {
    arrays->GetArray(name)->SetComponentName(axis, ("XYZ"[axis] + std::string(" face")).c_str());
  }
}

std::string obstaclesOf(const std::vector<vdb::GridHeader>& grids)
{
  return joinedText(grids, ". ",
    [](const vdb::GridHeader& grid) { return "Grid '" + grid.name + "' " + grid.obstacle; });
}

} // namespace

struct vtkSparseVDBReader::Listing
{
  /// Tells whether the file has changed: its size, its time, and whether it is one of a series.
  using Stamp = std::tuple<std::uintmax_t, std::filesystem::file_time_type, bool>;

  Stamp stamp;
  std::vector<vdb::GridHeader> grids;
};

struct vtkSparseVDBReader::Plan
{
  std::vector<vdb::GridHeader> grids;
  std::vector<vdb::GridHeader> leftOut;
  std::vector<vdb::Lattice> lattices;
  bool isOneImage = true;
  bool isBoxes = false;
};

vtkStandardNewMacro(vtkSparseVDBReader);

vtkSparseVDBReader::vtkSparseVDBReader() = default;
vtkSparseVDBReader::~vtkSparseVDBReader() = default;

std::vector<vdb::GridHeader> vtkSparseVDBReader::ChosenGridsOf(const std::string& name)
{
  std::unique_ptr<Listing>& listing = this->Listings[name];
  std::unique_ptr<vdb::Input> input;
  if (!listing || name == this->FileName)
  {
    // file_size() throws for a pipe, whose reading might never end.
    const bool isInSeries = this->Series.size() > 1;
    const Listing::Stamp stamp{ std::filesystem::file_size(name),
      std::filesystem::last_write_time(name), isInSeries };
    if (!listing || listing->stamp != stamp)
    {
      input = vdb::Input::open(name);
      listing = std::make_unique<Listing>(Listing{ stamp, input->grids() });
      for (vdb::GridHeader& grid : listing->grids)
      {
        // Recorded bounds may be out of date, but a series cannot wait for all of its trees.
        grid.bounds = isInSeries ? grid.bounds : std::nullopt;
      }
    }
  }
  vtkDataArraySelection* selection = this->GetPointDataArraySelection();
  for (const vdb::GridHeader& grid : listing->grids)
  {
    selection->AddArray(grid.name.c_str());
  }
  std::vector<vdb::GridHeader> chosen;
  for (std::size_t index = 0; index < listing->grids.size(); ++index)
  {
    vdb::GridHeader& grid = listing->grids[index];
    if (!selection->ArrayIsEnabled(grid.name.c_str()) || !grid.obstacle.empty())
    {
      continue;
    }
    if (!grid.bounds)
    {
      input = input ? std::move(input) : vdb::Input::open(name);
      vdb::requireSound(
        index < input->grids().size() && input->grids()[index].obstacle.empty(), "it has changed");
      grid.bounds = input->readTree(index, false).activeBounds();
    }
    chosen.push_back(grid);
  }
  return chosen;
}

vtkSparseVDBReader::Plan vtkSparseVDBReader::MakePlan()
{
  const Forms form = enumOf(this->Form, BOXES, "Form must be 'Auto', 'Volume' or 'Boxes'");
  Plan plan;
  plan.grids = this->ChosenGridsOf(this->FileName);
  const std::vector<vdb::GridHeader>& listed = this->Listings[this->FileName]->grids;
  plan.leftOut = filtered(listed,
    [&](const vdb::GridHeader& grid)
    {
      return !grid.obstacle.empty() &&
        this->GetPointDataArraySelection()->ArrayIsEnabled(grid.name.c_str());
    });
  if (plan.grids.empty() && !plan.leftOut.empty())
  {
    throw InputError(obstaclesOf(plan.leftOut));
  }

  // An output's type and extent cannot change with time, so they must suit every step.
  std::vector<std::vector<vdb::GridHeader>> steps;
  for (const std::string& name :
    this->Series.size() > 1 ? this->Series : std::vector{ this->FileName })
  {
    // A damaged file gets its error when its step is read.
    problemOf(
      [&]
      {
        std::vector<vdb::GridHeader> grids = this->ChosenGridsOf(name);
        const std::vector<vdb::Lattice> own = vdb::latticesOf(grids);
        std::for_each(own.begin(), own.end(), vdb::requireSpannable);
        steps.push_back(std::move(grids));
      });
  }
  const std::vector<vdb::Lattice> shared = vdb::latticesOf(flattened(steps), 2);
  const std::vector<vdb::Lattice> own = vdb::latticesOf(plan.grids);
  plan.isOneImage = shared.size() <= 1;
  plan.lattices = plan.isOneImage ? shared : own;
  for (const vdb::Lattice& lattice : flattened<vdb::Lattice>({ own, plan.lattices }))
  {
    vdb::requireSpannable(lattice);
  }
  plan.lattices.resize(std::max<std::size_t>(plan.lattices.size(), 1));

  plan.isBoxes = form == BOXES;
  for (const std::vector<vdb::GridHeader>& grids : steps)
  {
    for (const vdb::Lattice& lattice : plan.isOneImage ? shared : vdb::latticesOf(grids))
    {
      const auto isTooLarge = [&](const vdb::GridHeader& grid)
      { return lattice.offsetOf(grid) && !vdb::isExpandable(grid, lattice); };
      plan.isBoxes |= form == AUTO && anyOf(grids, isTooLarge);
    }
  }
  return plan;
}

vtkSmartPointer<vtkDataObject> vtkSparseVDBReader::ReadOutline(vtkInformation* information)
{
  const Plan plan = this->MakePlan();
  vtkSmartPointer<vtkDataObject> volume = vtkSmartPointer<vtkMultiBlockDataSet>::New();
  if (plan.isOneImage)
  {
    volume = imageOf(plan.lattices.front(), plan.lattices.front().extent);
  }
  if (information && plan.isBoxes)
  {
    announceBoxes(information, volume);
  }
  else if (information)
  {
    vtkNew<vtkInformationVector> ports;
    ports->Append(information);
    forwardAnnouncement(nullptr, ports);
  }
  if (plan.isBoxes)
  {
    return vtkSmartPointer<vtkUnstructuredGrid>::New();
  }
  return volume;
}

vtkSmartPointer<vtkDataObject> vtkSparseVDBReader::Read(const Box& points, vtkInformation* request)
{
  const Plan plan = this->MakePlan();
  const vkern::Backend backend = usableBackend(this->Backend);
  const Ranks ranks = ranksFor(request);
  const std::unique_ptr<vdb::Input> input = vdb::Input::open(this->FileName);
  const auto blocks = vtkSmartPointer<vtkMultiBlockDataSet>::New();
  std::set<std::string> done;
  for (const vdb::Lattice& lattice : plan.lattices)
  {
    const Box extent = plan.isOneImage && !plan.isBoxes
      ? points.intersection(lattice.extent)
      : pieceOf(lattice.extent, request->Get(Pipeline::UPDATE_PIECE_NUMBER()),
          std::max(request->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()), 1));
    const vtkSmartPointer<vtkImageData> image = imageOf(lattice, extent);
    std::vector<std::string> names;
    for (const vdb::GridHeader& grid : plan.grids)
    {
      const std::optional<Index3> offset = lattice.offsetOf(grid);
      if (!offset || !done.insert(grid.name).second)
      {
        continue;
      }
      names.push_back(grid.name);
      if (!extent.isEmpty())
      {
        const sparse::BlockMap map = vdb::blocksOf(readTreeOf(*input, grid), grid,
          extent.relativeTo(*offset), this->ActiveVoxelsOnly,
          partOf(progressOf(this), static_cast<Index>(done.size()) - 1, 1,
            static_cast<Index>(plan.grids.size())));
        addChannels(sparse::shift(map, *offset), image->GetPointData(), nullptr, backend);
        label(grid, image->GetPointData());
      }
    }
    const unsigned block = blocks->GetNumberOfBlocks();
    blocks->SetBlock(block, image);
    blocks->GetMetaData(block)->Set(vtkCompositeDataSet::NAME(),
      joinedText(names, ", ", [](const std::string& name) { return name; }));
  }
  if (!plan.leftOut.empty() && ranks.rank() == 0)
  {
    vtkWarningMacro(<< "Some grids of '" << this->FileName << "' are left out. "
                    << obstaclesOf(plan.leftOut) << ".");
  }
  vtkSmartPointer<vtkDataObject> volume = plan.isOneImage ? blocks->GetBlock(0) : blocks;
  if (!plan.isBoxes)
  {
    requireExpandable(vtkCompositeDataSet::GetDataSets(volume));
    return volume;
  }
  const auto boxes = vtkSmartPointer<vtkUnstructuredGrid>::New();
  fillBoxes(volume, boxes, backend, ranks);
  return boxes;
}
