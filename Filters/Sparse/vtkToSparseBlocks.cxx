#include "Sparse/vtkToSparseBlocks.h"

#include "Arrays/ArraySource.h"
#include "Arrays/DeviceCache.h"
#include "Arrays/MissingValues.h"
#include "Arrays/Promise.h"
#include "Arrays/Table.h"
#include "Core/Execution.h"
#include "Core/Job.h"
#include "SparseData/BlockMesh.h"
#include "SparseData/SparseInput.h"
#include "SparseData/SparseVolume.h"
#include "core/Error.h"
#include "core/Overlaps.h"
#include "source/PieceLoop.h"
#include "source/Resident.h"
#include "sparse/ChannelValues.h"
#include "sparse/Column.h"
#include "sparse/MapOperations.h"
#include "sparse/Sparsify.h"

#include <vtkDataSetAttributes.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkUnstructuredGrid.h>

#include <cfloat>
#include <cmath>
#include <map>

using namespace vkern;

namespace
{

constexpr int kByRange = vtkToSparseBlocks::CRITERION_RANGE;

// The time grows with the distance, and at this one little is left of any background.
constexpr int kFarthestDilation = 64;

sparse::Tuple givenBackground(double value, const std::string& name, const Shape& shape)
{
  const bool fits = isFloating(shape.type)
    ? shape.type == ScalarType::Float64 || std::abs(value) <= FLT_MAX || !std::isfinite(value)
    : sparse::holdsInteger(shape.type, value);
  if (!fits)
  {
    throw InputError("Background is " + toText(value) + ", which the type of array '" + name +
      "' cannot hold. Choose another, leave the array out, or switch AutoBackground on.");
  }
  return sparse::tupleOf(value, shape.type, shape.components);
}

bool isNearBackground(double value, const sparse::Format& format, double tolerance)
{
  return anyOf(format.backgroundViews(), [&](const View& view)
    { return std::abs(sparse::Column(view).read<double>(0) - value) <= tolerance; });
}

/// The work on the points or on the cells of all grids.
class Sparsifier
{
public:
  Sparsifier(vtkToSparseBlocks& filter, BlockOwnership ownership, Backend backend)
    : filter_(filter)
    , ownership_(std::move(ownership))
    , backend_(backend)
    , pieces_(ownership_.pieces.size())
  {
    for (std::size_t index = 0; index < pieces_.size(); ++index)
    {
      indices_[attributesOf(ownership_.pieces[index].grid, ownership_.isOfCells)] = index;
    }
  }

  void add(const VolumeArray& array)
  {
    const std::vector<Piece> placed = mapped(array.pieces,
      [&](const ArrayPiece& piece)
      {
        const OwnedPiece& own = ownership_.pieces[indexOf(piece)];
        return Piece{ sourceFor(backend_, piece.array, piece.size),
          own.real.relativeTo(own.all.origin), own.all.origin };
      });
    const sparse::Format& format = formats_.emplace_back(formatOf(array, placed));
    for (std::size_t index = 0; index < placed.size(); ++index)
    {
      PieceInputs& piece = pieces_[indexOf(array.pieces[index])];
      piece.arrays.push_back({ placed[index].values, formats_.size() - 1 });
      if (filter_.GetCriterion() == kByRange)
      {
        continue;
      }
      // No tolerance turns a value into a missing one, or a missing one into a value.
      const double tolerance = hasMissingBackground(format) ? 0 : filter_.GetTolerance();
      piece.criteria.push_back({ placed[index].values, awayFromBackground(format, tolerance) });
      for (const double fill : format.fills)
      {
        if (tolerance > 0 && isNearBackground(fill, format, tolerance))
        {
          piece.criteria.push_back({ placed[index].values, inRange(format, fill, fill) });
        }
      }
    }
  }

  void selectByRangeOf(const VolumeArray& array)
  {
    for (const ArrayPiece& piece : array.pieces)
    {
      const auto source = sourceOf(piece.array, piece.size);
      const sparse::Format format{ array.name, source->shape().type, source->shape().components };
      pieces_[indexOf(piece)].criteria = { { source,
        inRange(format, filter_.GetRange()[0], filter_.GetRange()[1]) } };
    }
  }

  /// For each piece. The channels have no values yet.
  std::vector<sparse::BlockMap> findAll(const Progress& progress) const
  {
    std::vector<sparse::BlockMap> maps;
    std::vector<std::size_t> here;
    std::vector<Workload> workloads;
    for (const OwnedPiece& piece : ownership_.pieces)
    {
      if (piece.isHere())
      {
        here.push_back(maps.size());
        workloads.push_back(workloadOf(pieces_[maps.size()].criteria));
      }
      maps.push_back({ sparse::Topology({ piece.all, filter_.GetBlockSize() }) });
    }
    runOnPieces(backend_, workloads, progress,
      [&](std::size_t place, Backend chosen, const Progress& own)
      {
        sparse::Topology& topology = maps[here[place]].topology;
        topology = findActive(pieces_[here[place]].criteria, topology.layout, chosen, own);
      });
    if (filter_.GetDilate() > 0)
    {
      dilateAll(maps);
    }
    for (std::size_t index = 0; index < maps.size(); ++index)
    {
      for (const Array& array : pieces_[index].arrays)
      {
        maps[index].channels.push_back({ formats_[array.number], {} });
      }
    }
    return maps;
  }

  void run(const Progress& progress) const
  {
    const std::vector<sparse::BlockMap> maps = findAll(partOf(progress, 0, 1, 2));
    std::vector<Gathering> gatherings;
    Sources sources;
    for (std::size_t piece = 0; piece < pieces_.size(); ++piece)
    {
      for (const Array& array : pieces_[piece].arrays)
      {
        if (ownership_.pieces[piece].isHere())
        {
          gatherings.push_back({ piece, array.number });
          sources.push_back(array.values);
        }
      }
    }
    runOnPieces(backend_, workloadsOf(sources), partOf(progress, 1, 1, 2),
      [&](std::size_t place, Backend chosen, const Progress& own)
      {
        auto& [piece, array, channel, measured] = gatherings[place];
        channel =
          gather(maps[piece].topology, *sources[place], formats_[array], chosen, own, &measured);
      });
    const std::vector<sparse::Format> formats = finalFormatsOf(gatherings);
    for (auto& [piece, array, channel, measured] : gatherings)
    {
      const sparse::Format& format = formats[array];
      channel = format.type == channel.format.type ? channel : converted(channel, format.type);
      channel.format.background = format.background;
      channel.format.fills.clear(); // the VTK array carries them
      const auto form = std::make_shared<sparse::SparseArray>(maps[piece].topology, channel);
      measured.include(form->measureBackground());
      vtkDataSetAttributes* attributes =
        attributesOf(ownership_.pieces[piece].grid, ownership_.isOfCells);
      const vtkSmartPointer<vtkDataArray> result =
        newSparseArray(form, measured, attributes->GetArray(format.name.c_str()), backend_);
      if (dropsAsMissing())
      {
        setFillValues(result, format.fills);
      }
      attributes->AddArray(result);
    }
  }

private:
  struct Array
  {
    std::shared_ptr<const Source> values;
    std::size_t number; // among the formats
  };

  struct PieceInputs
  {
    std::vector<sparse::Criterion> criteria;
    std::vector<Array> arrays;
  };

  /// Of one array's values on one piece.
  struct Gathering
  {
    std::size_t piece;
    std::size_t array;
    sparse::Channel channel{};
    ValueRanges measured{};
  };

  std::size_t indexOf(const ArrayPiece& piece) const { return indices_.at(piece.attributes); }

  bool dropsAsMissing() const
  {
    return filter_.GetCriterion() == kByRange && filter_.GetAutoBackground();
  }

  sparse::Format formatOf(const VolumeArray& array, const std::vector<Piece>& placed) const
  {
    const Shape& shape = placed.front().values->shape();
    sparse::Format format{ array.name, shape.type, shape.components };
    format.background = dropsAsMissing()
      ? sparse::tupleOf(isFloating(shape.type) ? NAN : 0, shape.type, shape.components)
      : filter_.GetAutoBackground()
      ? sparse::mostCommonTuple(placed, ownership_.ranks, filter_.GetTolerance())
      : givenBackground(filter_.GetBackground(), array.name, shape);
    format.fills = fillsInType(fillValuesOf(array), shape.type);
    return format;
  }

  /// Which fill value can mark the dropped voxels of an integer array depends on the kept ones.
  std::vector<sparse::Format> finalFormatsOf(const std::vector<Gathering>& gatherings) const
  {
    std::vector<std::vector<const sparse::Channel*>> channels(formats_.size());
    for (const Gathering& gathering : gatherings)
    {
      channels[gathering.array].push_back(&gathering.channel);
    }
    std::vector<sparse::Format> formats = formats_;
    for (std::size_t array = 0; array < formats.size(); ++array)
    {
      if (dropsAsMissing() && !isFloating(formats[array].type))
      {
        formats[array] = withMissingBackground(formats[array], channels[array], ownership_.ranks);
      }
    }
    return formats;
  }

  sparse::Topology dilated(const sparse::Topology& topology) const
  {
    const Index3 reach{ filter_.GetDilate(), filter_.GetDilate(), filter_.GetDilate() };
    sparse::Topology grown;
    runInSpace(backend_, sparse::mapWorkload(topology.bytes(), sparse::kDilatedBytesPerCoreSecond),
      {}, [&](Space space) { grown = dilate(topology.in(space), reach, reach).in(Space::Host); });
    return grown;
  }

  /// Across the pieces, where they tile one lattice. Ghosts then stay active, but nothing grows
  /// from them.
  void dilateAll(std::vector<sparse::BlockMap>& maps) const
  {
    std::optional<sparse::Topology> around;
    if (const std::optional<sparse::BlockMap> near =
          ownership_.whole ? fetchNear(maps) : std::nullopt)
    {
      around = dilated(near->topology);
    }
    for (std::size_t index = 0; index < maps.size(); ++index)
    {
      if (sparse::Topology& topology = maps[index].topology; ownership_.pieces[index].isHere())
      {
        topology = around
          ? merge(topology, within(*around, topology.layout.domain), sparse::Overlay::Union)
          : dilated(topology);
      }
    }
  }

  /// All active voxels from which dilation reaches this rank's pieces.
  std::optional<sparse::BlockMap> fetchNear(const std::vector<sparse::BlockMap>& maps) const
  {
    const Ranks& ranks = ownership_.ranks;
    const Box all = boundsOf(mapped(ownership_.pieces, &OwnedPiece::all));
    const Index reach = filter_.GetDilate();
    std::vector<sparse::HeldMap> held;
    std::vector<RankBox> places(ranks.count());
    for (std::size_t index = 0; index < maps.size(); ++index)
    {
      const OwnedPiece& piece = ownership_.pieces[index];
      const int rank = rankOf(piece.grid);
      held.push_back(
        { { piece.real, rank }, piece.isHere() ? std::optional(maps[index]) : std::nullopt });
      const Box grown{ minus(piece.all.origin, { reach, reach, reach }),
        plus(piece.all.size, { 2 * reach, 2 * reach, 2 * reach }) };
      RankBox& place = places[piece.isHere() ? ranks.rank() : rank];
      place = { boundsOf({ place.box, grown.intersection(all) }), rank };
    }
    return fetch(held, places, ranks)[ranks.rank()];
  }

  vtkToSparseBlocks& filter_;
  BlockOwnership ownership_;
  Backend backend_;
  std::vector<sparse::Format> formats_;
  std::vector<PieceInputs> pieces_;
  std::map<vtkDataSetAttributes*, std::size_t> indices_;
};

/// Of the points and of the cells, where they have arrays that can be sparse.
std::map<bool, Sparsifier> sparsifiersFor(
  vtkToSparseBlocks& filter, const Job& job, vtkDataObject* volume)
{
  requireExpandable(job.grids);
  std::optional<VolumeArray> ranged;
  if (filter.GetCriterion() == kByRange && !job.grids.empty())
  {
    ranged = selectArray(job.grids, &filter, 0, "Array");
  }
  std::map<bool, Sparsifier> sparsifiers;
  for (const VolumeArray& array : job.arrays)
  {
    if (whyKeptPlain(array).empty() && (!ranged || ranged->isOnCells == array.isOnCells))
    {
      if (sparsifiers.count(array.isOnCells) == 0)
      {
        sparsifiers.try_emplace(
          array.isOnCells, filter, ownershipOf(volume, job.grids, array.isOnCells), job.backend);
      }
      sparsifiers.at(array.isOnCells).add(array);
    }
  }
  if (ranged && sparsifiers.empty())
  {
    throw InputError("Range selects by '" + ranged->name + "', but " +
      (ranged->isOnCells ? "CellArrays" : "PointArrays") + " names no array that can be sparse.");
  }
  if (ranged)
  {
    sparsifiers.begin()->second.selectByRangeOf(*ranged);
  }
  return sparsifiers;
}

} // namespace

vtkStandardNewMacro(vtkToSparseBlocks);

vtkToSparseBlocks::vtkToSparseBlocks()
{
  this->SetOutputTypes({ "vtkDataObject", "vtkUnstructuredGrid" });
}

int vtkToSparseBlocks::RequestInformation(
  vtkInformation* /*request*/, vtkInformationVector** /*inputs*/, vtkInformationVector* outputs)
{
  if (vtkInformation* boxes = outputs->GetInformationObject(1))
  {
    announceBoxes(boxes, outlineDescribedBy(outputs->GetInformationObject(0)));
  }
  return 1;
}

void vtkToSparseBlocks::CheckProperties() const
{
  sparse::BlockLayout({}, this->BlockSize); // NOLINT(bugprone-unused-raii): it checks the size
  if (enumOf(this->Criterion, CRITERION_RANGE, "Criterion must be 'Background' or 'Range'.") !=
    kByRange)
  {
    checked("Tolerance", this->Tolerance, this->Tolerance >= 0 && std::isfinite(this->Tolerance),
      "a finite number of 0 or more");
  }
  if (this->Criterion == kByRange && !(this->Range[0] <= this->Range[1]))
  {
    throw InputError("Range is [" + toText(this->Range[0]) + ", " + toText(this->Range[1]) +
      "], but must be the lowest and then the highest value to keep.");
  }
  checked("Dilate", this->Dilate, this->Dilate >= 0 && this->Dilate <= kFarthestDilation,
    "from 0 to " + std::to_string(kFarthestDilation));
}

std::vector<sparse::BlockMap> vtkToSparseBlocks::FindActiveVoxels(Job& job, vtkDataObject* volume)
{
  this->CheckProperties();
  std::vector<sparse::BlockMap> all;
  for (const auto& [isOnCells, sparsifier] : sparsifiersFor(*this, job, volume))
  {
    const std::vector<sparse::BlockMap> maps = sparsifier.findAll(job.progress);
    for (std::size_t index = 0; index < maps.size(); ++index)
    {
      all.insert(all.end(), rankOf(job.grids[index]) == kHere ? 1 : 0, maps[index]);
    }
  }
  return all;
}

void vtkToSparseBlocks::Execute(Job& job, vtkDataObject* volume, vtkInformationVector* outputs)
{
  this->CheckProperties();
  const std::map<bool, Sparsifier> sparsifiers = sparsifiersFor(*this, job, volume);
  const EarlierBounds bounds(job.arrays, job.ranks());
  Index done = 0;
  for (const auto& [isOnCells, sparsifier] : sparsifiers)
  {
    sparsifier.run(partOf(job.progress, done++, 1, static_cast<Index>(sparsifiers.size())));
  }
  for (vtkDataSet* grid : job.grids.here())
  {
    bounds.passTo(grid);
  }
  fillBoxes(volume, vtkUnstructuredGrid::GetData(outputs, 1), job.backend, job.ranks());
  requireExpandable(job.grids);
}
