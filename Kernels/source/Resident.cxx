#include "source/Resident.h"

#include "core/Error.h"

#include <atomic>

namespace vkern
{
namespace
{

// A job on whole arrays holds its inputs, the keys that it sorts, and its result.
constexpr Index kDeviceBytesPerInputByte = 4;

std::atomic<Index> clock{ 0 };
std::atomic<Index> residentBytes{ 0 }; // also of those that gave way, and are still read
std::atomic<Index> resultBytes{ 0 };   // among them

std::recursive_mutex listMutex;
std::vector<std::weak_ptr<Resident>> listed;

} // namespace

Resident::Resident(const Shape& shape, Kind kind)
  : Source(shape)
  , kind_(kind)
{
  const Index bytes = shape.bytes();
  const std::shared_ptr<void> memory = borrow(MemoryKind::Device, bytes);
  const auto count = [kind](Index change)
  {
    residentBytes += change;
    resultBytes += kind == Kind::Result ? change : 0;
  };
  count(bytes);
  const std::shared_ptr<void> counted(nullptr, [memory, bytes, count](void*) { count(-bytes); });
  values_ = std::make_shared<PlainSource>(interleaved(memory.get(), shape, Space::Device), counted);
}

std::shared_ptr<Resident> Resident::create(const Shape& shape, Kind kind)
{
  const std::scoped_lock lock(listMutex);
  try
  {
    auto made = makeRoom(shape.bytes(), kind) ? std::make_shared<Resident>(shape, kind) : nullptr;
    listed.push_back(made);
    return made;
  }
  catch (const DeviceError&) // others have filled the GPU
  {
    return nullptr;
  }
}

bool Resident::makeRoom(Index bytes, Kind kind)
{
  const std::scoped_lock lock(listMutex);
  const Index room = deviceRoomForArrays() - bytes;
  eraseIf(listed, &std::weak_ptr<Resident>::expired);
  std::vector<std::tuple<bool, Index, std::shared_ptr<Resident>>> candidates;
  for (const std::weak_ptr<Resident>& entry : listed)
  {
    if (const auto other = entry.lock();
      other && (kind == Kind::Result || other->kind_ == Kind::Copy))
    {
      const std::scoped_lock ofOther(other->mutex_);
      candidates.emplace_back(other->kind_ == Kind::Result, other->lastUse_, other);
    }
  }
  std::sort(candidates.begin(), candidates.end());
  for (auto next = candidates.begin();
    room >= 0 && residentBytes > room && next != candidates.end(); ++next)
  {
    std::get<2>(*next)->giveWay();
  }
  return residentBytes <= room;
}

Index Resident::roomForCopies()
{
  return deviceRoomForArrays() - resultBytes;
}

std::shared_ptr<const PlainSource> Resident::current() const
{
  const std::scoped_lock lock(mutex_);
  lastUse_ = ++clock;
  return values_;
}

Components Resident::read(const Box& box, Stage& stage) const
{
  const auto values = current();
  stage.retain(std::const_pointer_cast<PlainSource>(values));
  return values->read(box, stage);
}

void Resident::readInto(const Box& box, Stage& stage, const Components& destination) const
{
  const auto values = current();
  stage.retain(std::const_pointer_cast<PlainSource>(values));
  values->readInto(box, stage, destination);
}

void Resident::giveWay()
{
  std::shared_ptr<const PlainSource> values = current();
  if (values && kind_ == Kind::Result && values->space() == Space::Device)
  {
    const std::shared_ptr<void> memory = allocate(shape().bytes());
    values->expand({ {}, shape().size }, interleaved(memory.get(), shape()), Backend::Gpu);
    values = std::make_shared<PlainSource>(interleaved(memory.get(), shape()), memory);
  }
  const std::scoped_lock lock(mutex_);
  values_ = kind_ == Kind::Result ? values : nullptr;
}

Backend runInSpace(Backend requested, const Workload& workload, const Progress& progress,
  const std::function<void(Space)>& job)
{
  const auto onGpu = [&](Index /*tile*/, Stage& /*stage*/)
  {
    const std::scoped_lock lock(listMutex); // so that nothing else takes the room
    if (!Resident::makeRoom(kDeviceBytesPerInputByte * workload.bytes))
    {
      throw DeviceError("the job needs more GPU memory than VOLUMEKERNELS_GPU_MEMORY allows");
    }
    if constexpr (gpu::kBuilt)
    {
      const std::shared_ptr<void> atEnd(nullptr, [](void*) { gpu::trimStreamOrdered(); });
      job(Space::Device);
    }
  };
  // As one tile, the job has a thread of this library's, which is bound to the right GPU.
  return runOn(requested, workload, [&](Backend chosen)
    { chosen == Backend::Gpu ? forEachTile(chosen, 1, progress, onGpu) : job(Space::Host); });
}

} // namespace vkern
