#include "contour/MeshWriting.h"

#include "contour/WritingPlan.h"

#include <map>

namespace vkern::contour
{
namespace
{

using Numbers = std::vector<int>;
using Patch = Surface::Patch;

/// Returns the visits to `own`, and then to the other blocks that have points of their cells.
std::vector<Visit> visitsFor(const Surface& surface, const Numbers& own, const Start& start)
{
  std::vector<Visit> visits;
  std::map<int, int> visitOfBlock;
  const auto visitTo = [&](int block, int planes)
  {
    const auto [entry, isNew] = visitOfBlock.emplace(block, static_cast<int>(visits.size()));
    if (isNew)
    {
      const Patch& patch = *surface.patchIn(block);
      Visit& visit = visits.emplace_back(surface.visitOf(block));
      visit.firstPoint = start.point + patch.firstPoint;
      visit.firstCell = patch.firstCell;
      visit.starts = patch.starts;
    }
    visits[entry->second].numberedPlanes = std::max(visits[entry->second].numberedPlanes, planes);
    return entry->second;
  };
  for (const int block : own)
  {
    visitTo(block, kSide);
  }
  for (std::size_t visit = 0; visit < own.size(); ++visit)
  {
    for (int corner = 0; corner < 8; ++corner)
    {
      const int neighbour = upperNeighbour(corner);
      const int upper = surface.blocks().neighbourOf(own[visit], neighbour);
      if (surface.patchIn(upper) &&
        (surface.patchIn(own[visit])->reach.corners >> neighbour & 1) != 0)
      {
        const int place = visitTo(upper, corner >= 4 ? 1 : kSide);
        visits[visit].upperVisits[corner] = place;
      }
    }
  }
  return visits;
}

/// Returns the mesh's arrays whose ranges ParaView will ask for.
std::vector<MeshArray*> measuredArraysOf(Mesh& mesh)
{
  std::vector<MeshArray*> arrays{ &mesh.positions, &mesh.normals, &mesh.isovalues };
  for (std::vector<MeshArray>* others : { &mesh.pointArrays, &mesh.cellArrays })
  {
    append(arrays, mapped(*others, [](MeshArray& array) { return &array; }));
  }
  return arrays;
}

using Ranges = StateVector<ValueRanges>; // of measuredArraysOf()

/// Writes one batch.
class BatchWriter
{
public:
  BatchWriter(const Surface& surface, const Numbers& own, const Start& start, Stage& stage)
    : BatchWriter(surface, own, start, visitsFor(surface, own, start), stage)
  {
  }

  void write(const Mesh& mesh, Ranges& ranges)
  {
    connect(mesh);
    ranges.resize(3 + mesh.pointArrays.size() + mesh.cellArrays.size());
    ValueRanges* next = ranges.data();
    place(mesh, next[0], next[1]);
    writeIsovalue(mesh.isovalues, next[2]);
    next += 3;
    const Grid& grid = surface_.blocks().field().grid();
    const Needs ends = needsFor(&Reach::ends, 0, 1);
    for (std::size_t array = 0; array < mesh.pointArrays.size(); ++array)
    {
      carry(Step::Interpolate, grid.pointArrays[array], ends,
        mesh.pointArrays[array].part(first_.point, points_), *next++);
    }
    for (std::size_t array = 0; array < mesh.cellArrays.size(); ++array)
    {
      carry(Step::Gather, grid.cellArrays[array], needsFor(&Reach::corners, 0, 0),
        mesh.cellArrays[array].part(first_.cell, cells_), *next++);
    }
  }

private:
  BatchWriter(const Surface& surface, const Numbers& own, const Start& start,
    const std::vector<Visit>& visits, Stage& stage)
    : surface_(surface)
    , own_(own)
    , batch_(surface.blocks(), surface.job(), visits, own.size(), stage)
    , first_{ visits[0].firstPoint, start.cell + visits[0].firstCell,
      start.cellOfItsKind + visits[0].firstCell }
    , points_(sumOf(own, [&](int block) { return surface.patchIn(block)->points(); }))
    , cells_(sumOf(own, [&](int block) { return surface.patchIn(block)->cells(); }))
  {
    const Index planes = static_cast<Index>(visits.size()) * batch_.job.planes;
    batch_.job.numbered = batch_.scratch<NumberedRow>(planes * batch_.job.rows);
    batch_.run(Step::Number, planes);
  }

  /// Returns the values that lie from `before` points below the patches to `after` points above.
  Needs needsFor(std::uint32_t Reach::* neighbours, Index before, Index after) const
  {
    const Index more = before + after;
    return mapped(own_,
      [&](int block)
      {
        const Patch& patch = *surface_.patchIn(block);
        return Need{ block, patch.reach.*neighbours,
          { minus(patch.box.origin, { before, before, before }),
            plus(patch.box.size, { more, more, more }) } };
      });
  }

  Components output(const Components& part) const
  {
    return product(part.front().size) > 0 ? batch_.stage.output(part) : part;
  }

  void measure(const Components& written, ValueRanges& ranges) const
  {
    if (product(written.front().size) > 0)
    {
      findRanges(written, batch_.stage, ranges);
    }
  }

  void connect(const Mesh& mesh)
  {
    Job& job = batch_.job;
    const MeshCells& cells = mesh.cells[job.dims - 1];
    job.pointOrigins = batch_.scratch<Origin>(points_);
    job.cellOrigins = mesh.cellArrays.empty() ? nullptr : batch_.scratch<Origin>(cells_);
    job.connectivity =
      output(cells.connectivity.part(first_.cellOfItsKind * job.dims, cells_ * job.dims)).front();
    batch_.run(Step::Connect, Index{ job.ownVisits } * job.planes * job.rows);
    visitAmong<std::int32_t, std::int64_t>(cells.offsets.shape.type,
      [&](auto zero)
      {
        using Offset = decltype(zero);
        auto* ends = static_cast<Offset*>(cells.offsets.memory.get()) + 1;
        const auto size = static_cast<Offset>(job.dims);
        const auto end = static_cast<Offset>(first_.cellOfItsKind + cells_);
        for (auto cell = static_cast<Offset>(first_.cellOfItsKind); cell < end; ++cell)
        {
          ends[cell] = (cell + 1) * size;
        }
      });
  }

  void place(const Mesh& mesh, ValueRanges& ofPositions, ValueRanges& ofNormals)
  {
    Job& job = batch_.job;
    const bool hasNormals = mesh.normals.memory != nullptr;
    batch_.readField(hasNormals ? needsFor(&Reach::gradients, 1, 2) : needsFor(&Reach::ends, 0, 1));
    const Components positions = output(mesh.positions.part(first_.point, points_));
    const Components normals =
      hasNormals ? output(mesh.normals.part(first_.point, points_)) : Components(1);
    job.weights = batch_.scratch<double>(points_);
    job.resultPoints = positions.front();
    job.normals = static_cast<float*>(normals.front().data);
    batch_.run(Step::Place, points_);
    measure(positions, ofPositions);
    measure(normals, ofNormals);
  }

  void writeIsovalue(const MeshArray& array, ValueRanges& ranges) const
  {
    if (array.memory && points_ > 0)
    {
      visitFloating(array.shape.type,
        [&](auto zero)
        {
          const auto value = static_cast<decltype(zero)>(batch_.job.isovalue);
          std::fill_n(
            static_cast<decltype(zero)*>(array.memory.get()) + first_.point, points_, value);
          ranges.components = { { { value, value }, { value, value } } };
        });
    }
  }

  void carry(
    Step step, const Array& array, const Needs& needs, const Components& part, ValueRanges& ranges)
  {
    const Components written = output(part);
    batch_.job.array = batch_.read(array, needs);
    batch_.job.resultArray = written.front().data;
    batch_.run(step, written.front().size[0]);
    measure(written, ranges);
  }

  const Surface& surface_;
  const Numbers& own_;
  Batch batch_;
  Start first_;
  Index points_;
  Index cells_;
};

} // namespace

void write(const Surface& surface, const Start& start, Mesh& mesh, const Progress& progress)
{
  const WritingPlan plan = planWriting(surface);
  std::vector<Ranges> ofBatches(plan.batches.size());
  forEachTile(
    surface.backend(), static_cast<Index>(ofBatches.size()), progress,
    [&](Index batch, Stage& stage)
    { BatchWriter(surface, plan.batches[batch], start, stage).write(mesh, ofBatches[batch]); },
    plan.deviceBytesPerBatch);
  const std::vector<MeshArray*> arrays = measuredArraysOf(mesh);
  const Ranges ranges = combined(ofBatches);
  for (std::size_t array = 0; array < ranges.size(); ++array)
  {
    arrays[array]->ranges.include(ranges[array]);
  }
}

} // namespace vkern::contour
