#include "reduce/Sweep.h"

#include <utility>

namespace vkern::reduce
{
namespace
{

constexpr Index kFewestBundles = 12; // or they are cut into chunks, which a scan reads twice
constexpr Index kWantedBundles = 64;
constexpr Index kWantedChunks = 32;
constexpr Index kShortestChunk = 16;

// Where lines cross the rows, a bundle is at least this wide, so that it reads whole pages.
constexpr Index kNarrowestBundle = 1024;
constexpr Index kWidestBundle = 8192;

// Shorter lines stay in one tile, since their states would rival their values in size.
constexpr Index kLongestUncut = 64;

bool staysOnDevice(const Sweep::Plan& plan, Backend backend)
{
  return plan.isInPlace && backend == Backend::Gpu;
}

Index valuesPerTile(const Source& source, const Sweep::Plan& plan, Backend backend)
{
  const Shape& shape = source.shape();
  if (staysOnDevice(plan, backend) && plan.cut != Sweep::Cut::Layers)
  {
    return product(shape.size);
  }
  const Index bytes = staysOnDevice(plan, backend) ? deviceWorkspace() / 8 : tileBytesFor(backend);
  return std::max<Index>(bytes / std::max(shape.tupleBytes(), plan.resultBytes), 1);
}

Tiling bundlesOf(const Source& source, const Sweep::Plan& plan, Index tileValues)
{
  Index3 section = source.shape().size;
  const Index length = std::exchange(section[plan.axis], 1);
  if (plan.cut != Sweep::Cut::Bundles)
  {
    return { plan.cut == Sweep::Cut::Flat ? Index3{ 1, 1, 1 } : section, 1, product(section) };
  }
  const Index layers = std::min(source.grain(), section[2]); // which a bundle takes together
  const Index faster = plan.axis == 0 ? 1 : section[0] * (plan.axis == 1 ? layers : section[1]);
  const Index width = std::clamp(
    product(section) / kWantedBundles, kNarrowestBundle * layers, kWidestBundle * layers);
  return { section, source.grain(),
    std::max(tileValues / length, length > kLongestUncut ? std::min(faster, width) : 1) };
}

Tiling stepsOf(const Source& source, const Sweep::Plan& plan, Index tileValues, Index bundleWidth)
{
  const Index3& size = source.shape().size;
  if (plan.cut == Sweep::Cut::Flat)
  {
    return Tiling::inMemoryOrder(size, source.grain(), tileValues);
  }
  Index3 line{ 1, 1, 1 };
  const Index length = line[plan.axis] = size[plan.axis];
  const bool staysWhole = length <= kLongestUncut && plan.cut == Sweep::Cut::Bundles;
  return { line, source.grain(),
    staysWhole ? roundUp(length, source.grain())
               : roundUp(tileValues / bundleWidth, source.grain()) };
}

} // namespace

Sweep::Sweep(const Source& source, const Plan& plan, Backend backend)
  : plan_(plan)
  , backend_(backend)
  , components_(source.shape().components)
  , tileValues_(valuesPerTile(source, plan, backend))
  , tileBytes_(4 * tileValues_ * std::max(source.shape().tupleBytes(), plan.resultBytes))
  , bundles_(bundlesOf(source, plan, tileValues_))
  , steps_(stepsOf(source, plan, tileValues_, product(bundles_[0].size)))
{
  const bool staysWhole =
    plan.isSequential || staysOnDevice(plan, backend) || bundles_.count() >= kFewestBundles;
  const Index wanted = staysWhole ? 1 : ceilDiv(kWantedChunks, bundles_.count());
  stepsPerChunk_ =
    std::max(ceilDiv(steps_.count(), wanted), ceilDiv(kShortestChunk, product(steps_[0].size)));
  chunkCount_ = ceilDiv(steps_.count(), stepsPerChunk_);
  if (steps_.count() > 1 || plan.keepsStates)
  {
    bytesPerChunk_ = roundUp(product(bundles_[0].size), kStateGrain) * kMaxStateBytes;
    states_ = borrow(backend == Backend::Gpu ? MemoryKind::Device : MemoryKind::Host,
      bytesPerChunk_ * chunkCount_ * bundles_.count() * components_);
  }
}

Sweep::Tile Sweep::tileAt(Index bundle, Index step) const
{
  const Box along = steps_[plan_.isReversed ? steps_.count() - 1 - step : step];
  Box box = plan_.cut == Cut::Flat ? along : bundles_[bundle];
  box.origin[plan_.axis] = along.origin[plan_.axis];
  box.size[plan_.axis] = along.size[plan_.axis];
  return { box, bundle * steps_.count() + step, bundle, step / stepsPerChunk_,
    step % stepsPerChunk_ == 0, (step + 1) % stepsPerChunk_ == 0 || step + 1 == steps_.count() };
}

void Sweep::forEachTile(
  const Progress& progress, const std::function<void(const Tile&, Stage&)>& work) const
{
  vkern::forEachTile(
    backend_, bundles_.count() * chunkCount_, progress,
    [&](Index item, Stage& stage)
    {
      for (Index step = item % chunkCount_ * stepsPerChunk_;; ++step)
      {
        const Tile tile = tileAt(item / chunkCount_, step);
        work(tile, stage);
        if (tile.endsChunk)
        {
          return;
        }
        stage.submit();
        stage.finish();
      }
    },
    tileBytes_);
}

void Sweep::forEachBundle(const std::function<void(const Tile&, Stage&)>& work) const
{
  vkern::forEachTile(backend_, bundles_.count(), {},
    [&](Index bundle, Stage& stage) { work(tileAt(bundle, 0), stage); });
}

Chunks Sweep::chunksOf(const Tile& tile, int component) const
{
  const Index before = (tile.bundle * components_ + component) * chunkCount_;
  return { static_cast<char*>(states_.get()) + before * bytesPerChunk_, chunkCount_,
    bytesPerChunk_ };
}

void Sweep::arrange(Lines& lines, const Plan& plan)
{
  std::vector<View*> views{ &lines.operand.values };
  for (View* view : { &lines.operand.flags, &lines.factors.values, &lines.factors.flags,
         &lines.result, &lines.isEmpty })
  {
    if (view->data)
    {
      views.push_back(view);
    }
  }
  std::array<int, 3> axes{ plan.axis, plan.axis == 0 ? 1 : 0, plan.axis == 2 ? 1 : 2 };
  if (lines.operand.values.size[axes[1]] == 1)
  {
    std::swap(axes[1], axes[2]);
  }
  for (View* view : views)
  {
    *view = plan.isReversed ? view->reversed() : *view;
    if (plan.cut == Cut::Flat)
    {
      view->size = { product(view->size), 1, 1 };
    }
    else
    {
      *view = view->withAxes(axes);
    }
  }
  const auto hasOneRow = [](const View* view)
  { return view->stride[2] == view->stride[1] * view->size[1]; };
  if (allOf(views, hasOneRow))
  {
    for (View* view : views)
    {
      view->size = { view->size[0], view->size[1] * view->size[2], 1 };
    }
  }
}

Alarms* Sweep::newAlarms(Stage& stage) const
{
  void* word =
    stage.output(sizeof(Alarms), [this](void* host) { alarms_ |= *static_cast<Alarms*>(host); });
  stage.clear(word, sizeof(Alarms));
  return static_cast<Alarms*>(word);
}

} // namespace vkern::reduce
