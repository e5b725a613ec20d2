#include "runtime/Stage.h"

#include "runtime/Error.h"

namespace vkern
{

Stage::Stage(Backend backend)
  : backend_(backend)
{
  if constexpr (gpu::kBuilt)
  {
    stream_ = backend == Backend::Gpu ? gpu::acquireStream() : nullptr;
  }
}

Stage::~Stage()
{
  if constexpr (gpu::kBuilt)
  {
    if (stream_)
    {
      gpu::releaseStream(stream_);
    }
  }
}

void* Stage::scratch(Index bytes)
{
  return hold(space() == Space::Device ? MemoryKind::Device : MemoryKind::Host, bytes);
}

Components Stage::scratch(const Shape& shape)
{
  return interleaved(scratch(shape.bytes()), shape, space());
}

const void* Stage::input(const void* host, Index bytes)
{
  if (space() == Space::Host)
  {
    return host;
  }
  void* pinned = hold(MemoryKind::Pinned, bytes);
  copyBytes(pinned, host, bytes);
  return upload(pinned, bytes);
}

Components Stage::input(const Components& array)
{
  if (isInPlace(array))
  {
    return array;
  }
  const Shape shape = shapeOf(array);
  void* pinned = hold(MemoryKind::Pinned, shape.bytes());
  copy(array, interleaved(pinned, shape));
  return interleaved(upload(pinned, shape.bytes()), shape, Space::Device);
}

Components Stage::output(const Components& array)
{
  if (isInPlace(array))
  {
    return array;
  }
  const Shape shape = shapeOf(array);
  void* written =
    output(shape.bytes(), [array, shape](void* host) { copy(interleaved(host, shape), array); });
  return interleaved(written, shape, Space::Device);
}

void* Stage::output(Index bytes, std::function<void(void*)> consume)
{
  void* written = scratch(bytes);
  void* onHost = space() == Space::Host ? written : hold(MemoryKind::Pinned, bytes);
  outputs_.push_back({ written, onHost, bytes, std::move(consume) });
  return written;
}

void Stage::submit()
{
  for (const Output& output : outputs_)
  {
    transfer(output.onHost, output.written, output.bytes);
  }
}

void Stage::finish()
{
  if constexpr (gpu::kBuilt)
  {
    if (stream_)
    {
      gpu::synchronize(stream_);
    }
  }
  for (const Output& output : outputs_)
  {
    output.consume(output.onHost);
  }
  outputs_.clear();
  buffers_.clear();
}

void* Stage::hold(MemoryKind kind, Index bytes)
{
  return buffers_.emplace_back(borrow(kind, bytes)).get();
}

void* Stage::upload(const void* pinned, Index bytes)
{
  void* device = scratch(bytes);
  transfer(device, pinned, bytes);
  return device;
}

void Stage::transfer(void* to, const void* from, Index bytes)
{
  if constexpr (gpu::kBuilt)
  {
    if (stream_)
    {
      gpu::copy(to, from, bytes, stream_);
    }
  }
}

bool Stage::isInPlace(const Components& array) const
{
  if (array.front().space == Space::Device && space() == Space::Host)
  {
    throw InputError("the CPU back end cannot reach an array in GPU memory; use the GPU back end");
  }
  return array.front().space == space();
}

} // namespace vkern
