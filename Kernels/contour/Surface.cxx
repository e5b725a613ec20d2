#include "contour/Surface.h"

#include "core/BitCount.h"
#include "core/DirectedRounding.h"
#include "core/Error.h"
#include "core/Overlaps.h"
#include "source/Resident.h"

#include <cstdlib>
#include <set>

namespace vkern::contour
{
namespace
{

// The GPU needs hundreds of chunks in flight, in eight streams.
constexpr Index kBlocksPerBatchOnGpu = 128;
constexpr Index kBatchesInWorkspace = 16;

// Small batches keep all cores busy, but the blocks of a flat grid are small already.
constexpr Index kFlatBlocksPerBatchOnCpu = 32;

std::pair<Index, Index> spanOf(Row bits)
{
  return { __builtin_ctzll(bits), kSide - __builtin_clzll(bits) };
}

} // namespace

Surface::Surface(
  const Blocks& blocks, const CaseTable& cases, Backend backend, const Progress& progress)
  : blocks_(&blocks)
  , backend_(backend)
  , states_(blocks.count())
{
  job_.dims = dimsOf(blocks.field().grid().size);
  if (blocks.count() == 0)
  {
    return;
  }
  blocks.requireRoomForMasks();
  forEachTile(backend, 1, {}, [&](Index /*tile*/, Stage& stage) { describeJob(cases, stage); });
  if (backend == Backend::Gpu)
  {
    const Field& field = blocks.field();
    const std::vector<const BoxReader*> readers = field.readers();
    fieldBytes_ = blocks.deviceBytesToRead(readers);
    const Index all = fieldBytes_ + blocks.deviceBytesToRead(field.grid().carriedReaders());
    keepsField_ = allOf(readers, &BoxReader::keepsValuesOnDevice) &&
      blocks.count() * all <= Resident::roomForCopies();
  }
  classify(indicesWhere(blocks.count(), [&](int block) { return blocks[block].mayHaveBothSides; }),
    partOf(progress, 0, 7, 8));
  count(generated(blocks.candidateCount(), [](int block) { return block; }));
  classifyCorners(partOf(progress, 7, 1, 8));
  for (const State& state : states_)
  {
    if (state.patch)
    {
      state.patch->firstPoint = std::exchange(pointCount_, pointCount_ + state.patch->points());
      state.patch->firstCell = std::exchange(cellCount_, cellCount_ + state.patch->cells());
    }
  }
}

void Surface::describeJob(const CaseTable& cases, Stage& stage)
{
  const Blocks& blocks = *blocks_;
  const Field& field = blocks.field();
  const Grid& grid = field.grid();
  job_.size = blocks.toKernels(grid.size);
  job_.cells = blocks.toKernels(blocks.cells());
  job_.points = blocks.toKernels(blocks.points());
  job_.rows = static_cast<int>(blocks.toKernels(blocks.blockSize())[1]);
  job_.planes = static_cast<int>(blocks.toKernels(blocks.blockSize())[2]);
  job_.cases = keptCopyOf(std::vector{ cases }, stage);
  job_.isovalue = field.isovalue();
  job_.lowestFloatAbove = roundedTo<float>(job_.isovalue, 1);
  job_.plane = field.plane();
  job_.geometry = { grid.origin, grid.axes };
  if (!grid.positions)
  {
    job_.plane.weights = blocks.toKernels(job_.plane.weights);
    job_.geometry.axes = blocks.toKernels(grid.axes);
    job_.geometry.gradients = gradientsOver(job_.geometry.axes);
    job_.geometry.coordinates = blocks.toKernels(
      perAxis([&](int axis) { return keptCopyOf(grid.coordinates[axis], stage); }));
  }
  if (!fill(grid.cells, blocks.cells()))
  {
    job_.ownedCount = static_cast<int>(grid.cells.size());
    job_.owned =
      keptCopyOf(mapped(grid.cells, [&](const Box& box) { return blocks.toKernels(box); }), stage);
  }
  job_.above = newMasks(stage);
  job_.missing = newMasks(stage);
  job_.hidden = job_.owned || grid.blankCells ? newMasks(stage) : nullptr;
}

Row* Surface::newMasks(Stage& stage)
{
  const Index bytes = (blocks_->count() + 2) * blocks_->maskBytes();
  if (stage.space() == Space::Device)
  {
    const auto masks =
      Resident::create({ ScalarType::UInt8, { bytes, 1, 1 } }, Resident::Kind::Result);
    if (!masks)
    {
      throw DeviceError("the surface needs more GPU memory than VOLUMEKERNELS_GPU_MEMORY allows");
    }
    memory_.emplace_back(
      masks->current()->views().front().data, [held = masks->current()](void*) {});
    stage.clear(memory_.back().get(), bytes);
  }
  else if (!memory_.emplace_back(std::calloc(bytes, 1), &std::free))
  {
    throw std::bad_alloc();
  }
  return static_cast<Row*>(memory_.back().get());
}

template <class T>
const T* Surface::keptCopyOf(const std::vector<T>& items, Stage& stage)
{
  if (items.empty())
  {
    return nullptr;
  }
  const Shape shape{ ScalarType::UInt8, { static_cast<Index>(items.size() * sizeof(T)), 1, 1 } };
  void* kept =
    memory_
      .emplace_back(stage.space() == Space::Host ? allocate(shape.bytes())
                                                 : borrow(MemoryKind::Device, shape.bytes()))
      .get();
  stage.copy(
    interleaved(const_cast<T*>(items.data()), shape), interleaved(kept, shape, stage.space()));
  return static_cast<const T*>(kept);
}

Visit Surface::visitOf(int block) const
{
  Visit visit{ blocks_->toKernels((*blocks_)[block].origin) };
  for (int neighbour = 0; neighbour < kNeighbours; ++neighbour)
  {
    if (const int other = blocks_->neighbourOf(block, neighbour); other >= 0)
    {
      const State& state = states_[other];
      visit.neighbours[neighbour] = { state.isClassified ? other : -1, (*blocks_)[other].isAbove };
      visit.isNearGaps |= state.hasGaps;
    }
  }
  return visit;
}

Index Surface::deviceBytesToReread(int block) const
{
  return keepsField_ && block >= 0 && states_[block].isClassified ? 0 : fieldBytes_;
}

void Surface::forEachBatch(const Numbers& blocks, Index deviceBytesPerBlock,
  const Progress& progress, const std::function<void(const Numbers&, Batch&)>& work) const
{
  const auto count = static_cast<Index>(blocks.size());
  const Index bytes = deviceBytesPerBlock + blocks_->maskBytes();
  const Index size = backend_ == Backend::Gpu
    ? std::clamp<Index>(deviceWorkspace() / kBatchesInWorkspace / bytes, 1, kBlocksPerBatchOnGpu)
    : job_.dims < 3 ? kFlatBlocksPerBatchOnCpu
                    : 1;
  forEachTile(
    backend_, ceilDiv(count, size), progress,
    [&](Index tile, Stage& stage)
    {
      const Numbers own(
        blocks.begin() + tile * size, blocks.begin() + std::min(count, (tile + 1) * size));
      Batch batch(
        *blocks_, job_, mapped(own, [&](int block) { return visitOf(block); }), own.size(), stage);
      work(own, batch);
    },
    size * bytes);
}

void Surface::classify(const Numbers& blocks, const Progress& progress)
{
  for (const int block : blocks)
  {
    states_[block].isClassified = true;
  }
  std::vector<char> hasGaps(states_.size());
  forEachBatch(blocks, fieldBytes_, progress,
    [&](const Numbers& own, Batch& batch)
    {
      const Needs needs =
        mapped(own, [&](int block) { return Need{ block, 1U << kItself, blocks_->points() }; });
      const auto count = static_cast<Index>(own.size());
      batch.readField(needs);
      batch.job.cellFlags = batch.read(blocks_->field().grid().blankCells, needs);
      batch.job.hasGaps = batch.output<std::uint32_t>(count,
        [own, &hasGaps](const std::uint32_t* found)
        {
          for (const int block : own)
          {
            hasGaps[block] = static_cast<char>(*found++);
          }
        });
      batch.run(Step::Classify, count * job_.planes * job_.rows);
    });
  for (const int block : blocks)
  {
    states_[block].hasGaps = hasGaps[block] != 0;
  }
}

void Surface::count(const Numbers& blocks)
{
  forEachBatch(blocks, 0, {},
    [&](const Numbers& own, Batch& batch)
    {
      const Index planes = static_cast<Index>(own.size()) * job_.planes;
      batch.job.counts = batch.output<PlaneCount>(planes,
        [this, own](const PlaneCount* counts)
        {
          for (std::size_t visit = 0; visit < own.size(); ++visit)
          {
            states_[own[visit]].patch = patchOf(own[visit], counts + visit * job_.planes);
          }
        });
      batch.run(Step::Count, planes);
    });
}

std::unique_ptr<Surface::Patch> Surface::patchOf(int block, const PlaneCount* planes) const
{
  Patch patch;
  std::array<Row, 3> used{};
  for (int z = 0; z < kSide; ++z)
  {
    const PlaneCount plane = z < job_.planes ? planes[z] : PlaneCount{};
    patch.starts.rows[z] = plane.rows;
    patch.starts.points[z + 1] = patch.starts.points[z] + plane.points;
    patch.starts.cells[z + 1] = patch.starts.cells[z] + plane.cells;
    patch.reach = { patch.reach.ends | plane.reach.ends,
      patch.reach.gradients | plane.reach.gradients, patch.reach.corners | plane.reach.corners };
    used = { used[0] | plane.columns, used[1] | plane.rows, used[2] | Row{ plane.rows != 0 } << z };
  }
  if (used[2] == 0)
  {
    return nullptr;
  }
  const Box box = boxSpanning([&](int axis) { return spanOf(used[axis]); });
  patch.box =
    Box{ blocks_->toGrid(box.origin), blocks_->toGrid(box.size) }.movedBy((*blocks_)[block].origin);
  return std::make_unique<Patch>(patch);
}

/// Ranges say nothing of missing values. So a block that lies on one side must be read too if a
/// crossed cell has a corner in it, and if it has gaps the blocks around it are counted again.
void Surface::classifyCorners(const Progress& progress)
{
  std::set<int> touched;
  for (int block = 0; block < blocks_->candidateCount(); ++block)
  {
    forEachBit(patchIn(block) ? patchIn(block)->reach.corners : 0,
      [&](int neighbour)
      {
        if (const int other = blocks_->neighbourOf(block, neighbour);
          other >= 0 && !states_[other].isClassified)
        {
          touched.insert(other);
        }
      });
  }
  classify({ touched.begin(), touched.end() }, progress);

  std::set<int> changed;
  for (const int block : touched)
  {
    for (int neighbour = 0; states_[block].hasGaps && neighbour < kNeighbours; ++neighbour)
    {
      if (const int other = blocks_->neighbourOf(block, neighbour); patchIn(other))
      {
        changed.insert(other);
      }
    }
  }
  count({ changed.begin(), changed.end() });
}

} // namespace vkern::contour
