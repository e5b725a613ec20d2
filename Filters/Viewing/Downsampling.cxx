#include "Viewing/Downsampling.h"

#include "Arrays/MemoryLimit.h"
#include "Arrays/ResultArrays.h"
#include "Grid/GridPoints.h"
#include "core/Overlaps.h"

#include <vtkDataSetAttributes.h>

namespace vkern
{
namespace
{

/// Returns the coarse points of the grid that has `cells`. Neighbours share a face, as before.
Box coarsePointsOf(const Box& cells, const downsample::Cubes& cubes)
{
  const Box points = boxSpanning(
    [&](int axis)
    {
      const downsample::CubeRow& row = cubes[axis];
      const auto pointAt = [&](Index corner)
      { return std::min(ceilDiv(corner, row.factor), row.count - 1); };
      const Index first = pointAt(cells.origin[axis]);
      const Index last = pointAt(cells.end(axis));
      const bool isKept = row.count > 1 ? last > first : cells.origin[axis] == 0;
      return std::pair(first, isKept ? last + 1 : first);
    });
  return cells.isEmpty() || points.isEmpty() ? Box() : points;
}

/// Builds the coarse grids, array by array.
class CoarseGrids
{
public:
  CoarseGrids(const Lattice& lattice, const Coarsening& coarsening)
    : lattice_(lattice)
    , coarsening_(coarsening)
  {
    const downsample::Request request = coarsening.forPositions(lattice.size(false));
    for (std::size_t grid = 0; grid < lattice.grids().size(); ++grid)
    {
      const int rank = rankOf(lattice.grids()[grid]);
      points_.push_back({ coarsePointsOf(lattice.cellsOf(grid), request.cubes), rank });
      grids_.push_back(rank == kHere ? lattice.coarseGrid(request, points_.back().box) : nullptr);
    }
  }

  void addPositions(Backend backend) const
  {
    downsample::Request request = coarsening_.forPositions(lattice_.size(false));
    request.missing.findsSentinels = false;
    const reduce::Volume positions = lattice_.positions();
    ResultArrays result = allocate(positions, request, false);
    downsample::downsample(positions, request, result.places(), backend);
    const auto arrays = result.release("Points", vtkNew<vtkUnsignedCharArray>());
    forEachGrid([&](std::size_t grid) { setPointsOf(grids_[grid], arrays[grid]); });
  }

  void addArray(const VolumeArray& array, Job& job, MissingValues& missing) const
  {
    downsample::Request request = coarsening_.forArrays(lattice_.size(false), array.isOnCells);
    request.missing = missing.asked;
    reduce::Volume volume = lattice_.volumeOf(array, job.backend);
    volume.carriedFills = missing.carriedBy(array);
    ResultArrays result = allocate(volume, request, array.isOnCells);
    const Fills skipped =
      downsample::downsample(volume, request, result.places(), job.backend, job.progressOn(array));
    missing.noteSkipped(array.name, skipped);
    const auto arrays = result.release(array.name, array.pieces.front().array,
      request.operation == reduce::Operation::Mean ? Fills() : skipped);
    forEachGrid(
      [&](std::size_t grid)
      {
        const ArrayPiece& fine = array.pieces[grid];
        addInRolesOf(fine.attributes->GetArray(array.name.c_str()), fine.attributes, arrays[grid],
          attributesOf(grids_[grid], array.isOnCells));
      });
  }

  /// Blanks the entries whose cubes are all blanked.
  void addBlanks(bool ofCells) const
  {
    downsample::Request request = coarsening_.forArrays(lattice_.size(false), ofCells);
    request.operation = request.operation ? std::optional(reduce::Operation::Max) : std::nullopt;
    const reduce::Volume ones = lattice_.ones(ofCells);
    ResultArrays result = allocate(ones, request, ofCells);
    downsample::downsample(ones, request, result.places(), Backend::Cpu);
    const auto arrays = result.release("", vtkNew<vtkUnsignedCharArray>());
    forEachGrid([&](std::size_t grid) { addBlanking(grids_[grid], ofCells, arrays[grid]); });
  }

  void replaceFineGrids() const
  {
    for (std::size_t grid = 0; grid < grids_.size(); ++grid)
    {
      if (vtkDataSet* fine = lattice_.grids()[grid]; grids_[grid])
      {
        grids_[grid]->GetFieldData()->ShallowCopy(fine->GetFieldData());
        fine->Initialize();
        fine->ShallowCopy(grids_[grid]);
      }
    }
  }

private:
  ResultArrays allocate(
    const reduce::Volume& volume, const downsample::Request& request, bool onCells) const
  {
    const Shape shape{ request.resultTypeOf(volume.shape().type), countsOf(request.cubes),
      volume.shape().components };
    std::vector<RankBox> places = points_;
    for (RankBox& place : places)
    {
      place.box = onCells && !place.box.isEmpty() ? cellsOf(place.box, shape.size) : place.box;
      requireMemoryFor("The result", shape.withSize(place.box.size), "Raise Factor");
    }
    return { shape, places };
  }

  template <class Visit>
  void forEachGrid(Visit visit) const
  {
    for (std::size_t grid = 0; grid < grids_.size(); ++grid)
    {
      if (grids_[grid] && !points_[grid].box.isEmpty())
      {
        visit(grid);
      }
    }
  }

  const Lattice& lattice_;
  Coarsening coarsening_;
  std::vector<RankBox> points_;
  std::vector<vtkSmartPointer<vtkDataSet>> grids_; // null for another rank's
};

} // namespace

downsample::Request Coarsening::forArrays(const Index3& points, bool onCells) const
{
  const auto rowOn = [&](int axis) -> downsample::CubeRow
  {
    const Index side = std::min(factor, points[axis]);
    const Index count = ceilDiv(points[axis], side);
    if (onCells)
    {
      return { std::max<Index>(points[axis] - 1, 1), std::max<Index>(count - 1, 1), side };
    }
    return { points[axis], count, side, followsCells && operation ? side / 2 : 0 };
  };
  return { perAxis(rowOn), operation };
}

downsample::Request Coarsening::forPositions(const Index3& points) const
{
  const auto how =
    operation && !followsCells ? std::optional(reduce::Operation::Mean) : std::nullopt;
  return Coarsening{ factor, how }.forArrays(points, false);
}

void downsampleGrids(
  const Lattice& lattice, Coarsening coarsening, Job& job, MissingValues& missing)
{
  coarsening.followsCells = anyOf(job.arrays, &VolumeArray::isOnCells);
  const CoarseGrids coarse(lattice, coarsening);
  if (lattice.grids().front()->IsA("vtkStructuredGrid"))
  {
    coarse.addPositions(job.backend);
  }
  for (const VolumeArray& array : job.arrays)
  {
    coarse.addArray(array, job, missing);
  }
  for (const bool ofCells : { false, true })
  {
    if (lattice.isTiled(ofCells) && lattice.ownership(ofCells).hasMarks())
    {
      coarse.addBlanks(ofCells);
    }
  }
  coarse.replaceFineGrids();
}

} // namespace vkern
