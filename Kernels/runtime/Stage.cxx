#include "runtime/Stage.h"

#include "runtime/Error.h"

#include <cstring>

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

Components Stage::input(const Components& array)
{
  return isInPlace(array)
    ? array
    : input(shapeOf(array), [&](const Components& pinned) { copy(array, pinned); });
}

void* Stage::input(Index bytes, const std::function<void(void*)>& fill)
{
  void* readable = scratch(bytes);
  void* onHost = besideOnHost(readable, bytes);
  fill(onHost);
  transfer(readable, onHost, bytes);
  return readable;
}

Components Stage::input(const Shape& shape, const std::function<void(const Components&)>& fill)
{
  return interleaved(
    input(shape.bytes(), [&](void* host) { fill(interleaved(host, shape)); }), shape, space());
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
  outputs_.push_back({ written, besideOnHost(written, bytes), bytes, std::move(consume) });
  return written;
}

void Stage::clear(void* memory, Index bytes)
{
  if (!stream_)
  {
    std::memset(memory, 0, bytes);
  }
  else if constexpr (gpu::kBuilt)
  {
    gpu::clear(memory, bytes, stream_);
  }
}

void Stage::submit()
{
  for (const Output& output : outputs_)
  {
    transfer(output.onHost, output.written, output.bytes);
  }
}

void* Stage::fetch(void* written, Index bytes)
{
  void* onHost = besideOnHost(written, bytes);
  transfer(onHost, written, bytes);
  wait();
  return onHost;
}

void Stage::finish()
{
  wait();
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

void* Stage::besideOnHost(void* scratch, Index bytes)
{
  return space() == Space::Host ? scratch : hold(MemoryKind::Pinned, bytes);
}

void Stage::wait()
{
  if constexpr (gpu::kBuilt)
  {
    if (stream_)
    {
      gpu::synchronize(stream_);
    }
  }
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
