#include "Arrays/DeviceCache.h"

#include "Arrays/ArraySource.h"
#include "core/Error.h"
#include "measure/Fingerprint.h"
#include "source/Resident.h"

#include <vtkCallbackCommand.h>
#include <vtkDataArray.h>
#include <vtkNew.h>

#include <map>

namespace vkern
{
namespace
{

constexpr Index kFewestKeptBytes = 8 << 20;

struct Upload
{
  vtkMTimeType time = 0;
  std::once_flag isPlaced;
  std::shared_ptr<Resident> copy; // null until the GPU reads the array, or if there is no room
};

std::mutex mutex;
bool isEnabled = true;

std::map<vtkObject*, std::shared_ptr<Upload>>& uploads()
{
  static auto* const all =
    new std::map<vtkObject*, std::shared_ptr<Upload>>; // arrays may outlive it
  return *all;
}

/// Leaves each tile that the GPU reads in the upload's copy.
class KeepingSource : public PlainSource
{
public:
  KeepingSource(const Components& values, std::shared_ptr<Upload> upload)
    : PlainSource(values)
    , upload_(std::move(upload))
  {
  }

  Components read(const Box& box, Stage& stage) const override
  {
    Components values = PlainSource::read(box, stage);
    if (stage.space() == Space::Device)
    {
      std::call_once(upload_->isPlaced,
        [&] { upload_->copy = Resident::create(shape(), Resident::Kind::Copy); });
      if (const auto copy = upload_->copy ? upload_->copy->current() : nullptr)
      {
        stage.retain(std::const_pointer_cast<PlainSource>(copy));
        stage.copy(values, crop(copy->views(), box));
      }
    }
    return values;
  }

private:
  std::shared_ptr<Upload> upload_;
};

std::shared_ptr<Upload>& uploadOf(vtkDataArray* array)
{
  const auto [entry, isNew] = uploads().try_emplace(array);
  if (isNew)
  {
    vtkNew<vtkCallbackCommand> forget;
    forget->SetCallback(
      [](vtkObject* deleted, unsigned long /*event*/, void* /*client*/, void* /*call*/)
      {
        const std::scoped_lock lock(mutex);
        uploads().erase(deleted);
      });
    array->AddObserver(vtkCommand::DeleteEvent, forget);
  }
  return entry->second;
}

/// NumPy writes without telling VTK, and a job may have read only a part, so the bytes decide.
bool isCopyOf(const PlainSource& copy, const PlainSource& original)
{
  const auto fingerprint = [](const PlainSource& of)
  { return fingerprintOf(of.views().front().data, of.shape().bytes(), of.space()); };
  const Shape& shape = copy.shape();
  try
  {
    return shape.type == original.shape().type && shape.size == original.shape().size &&
      shape.components == original.shape().components && fingerprint(copy) == fingerprint(original);
  }
  catch (const DeviceError&) // the job meets it too, and knows what to do
  {
    return false;
  }
}

} // namespace

void disableDeviceCache()
{
  isEnabled = false;
}

std::shared_ptr<const Source> sourceFor(Backend backend, vtkDataArray* array, const Index3& size)
{
  std::shared_ptr<const Source> source = sourceOf(array, size);
  const auto* plain = dynamic_cast<const PlainSource*>(source.get());
  if (backend == Backend::Cpu || !plain || plain->space() != Space::Host ||
    plain->shape().bytes() < kFewestKeptBytes || !isInterleaved(plain->views()) ||
    reinterpret_cast<std::uintptr_t>(plain->views().front().data) % 8 != 0 || !isEnabled)
  {
    return source;
  }
  const std::scoped_lock lock(mutex);
  std::shared_ptr<Upload>& upload = uploadOf(array);
  if (upload && upload->copy && upload->time == array->GetMTime())
  {
    if (const auto copy = upload->copy->current(); copy && isCopyOf(*copy, *plain))
    {
      return copy;
    }
  }
  upload = std::make_shared<Upload>();
  upload->time = array->GetMTime();
  return std::make_shared<KeepingSource>(plain->views(), upload);
}

} // namespace vkern
