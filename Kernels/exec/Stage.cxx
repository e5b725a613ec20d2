#include "exec/Stage.h"

#include "exec/CopyKernels.h"
#include "exec/TileLoop.h"

#include <cstring>

namespace vkern
{
namespace
{

/// Calls `call` with the stream of a stage on the GPU. `call` must be generic, so that a build
/// without CUDA does not compile it.
template <class Call>
void ifOnGpu(gpu::Stream stream, Call call)
{
  if constexpr (gpu::kBuilt)
  {
    if (stream)
    {
      call(stream);
    }
  }
}

} // namespace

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
  ifOnGpu(stream_, [](auto stream) { gpu::releaseStream(stream); });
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
  return array.front().space == space()
    ? array
    : input(shapeOf(array), [&](const Components& onHost) { copy(array, onHost); });
}

void* Stage::input(Index bytes, const std::function<void(void*)>& fill)
{
  void* readable = scratch(bytes);
  void* onHost = besideOnHost(readable, bytes);
  fill(onHost);
  ifOnGpu(stream_, [&](auto stream) { gpu::upload(readable, onHost, bytes, stream); });
  return readable;
}

Components Stage::input(const Shape& shape, const std::function<void(const Components&)>& fill)
{
  return interleaved(
    input(shape.bytes(), [&](void* host) { fill(interleaved(host, shape)); }), shape, space());
}

Components Stage::output(const Components& array)
{
  if (array.front().space == space())
  {
    return array;
  }
  const Shape shape = shapeOf(array);
  void* written = output(
    shape.bytes(), [this, array, shape](void* host) { copy(interleaved(host, shape), array); });
  return interleaved(written, shape, space());
}

void* Stage::output(Index bytes, std::function<void(void*)> consume)
{
  void* written = scratch(bytes);
  outputs_.push_back({ written, besideOnHost(written, bytes), bytes, std::move(consume) });
  return written;
}

void Stage::copy(const Components& from, const Components& to)
{
  if (from.front().data == to.front().data || product(from.front().size) == 0)
  {
    return;
  }
  if (from.front().space == Space::Host && to.front().space == Space::Host)
  {
    vkern::copy(from, to);
  }
  else if (stream_)
  {
    copyOnDevice(input(from), output(to));
  }
  else
  {
    forEachTile(Backend::Gpu, 1, {}, [&](Index /*tile*/, Stage& onGpu) { onGpu.copy(from, to); });
  }
}

void Stage::onFinish(std::function<void()> action)
{
  outputs_.push_back({ nullptr, nullptr, 0, [action = std::move(action)](void*) { action(); } });
}

Buffer Stage::release(void* host)
{
  return std::move(*std::find_if(
    buffers_.begin(), buffers_.end(), [&](const Buffer& held) { return held.get() == host; }));
}

void Stage::clear(void* memory, Index bytes)
{
  if (!stream_)
  {
    std::memset(memory, 0, bytes);
  }
  ifOnGpu(stream_, [&](auto stream) { gpu::clear(memory, bytes, stream); });
}

void Stage::submit()
{
  for (const Output& output : outputs_)
  {
    download(output.onHost, output.written, output.bytes);
  }
}

void* Stage::fetch(void* written, Index bytes)
{
  void* onHost = besideOnHost(written, bytes);
  download(onHost, written, bytes);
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
  retained_.clear();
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
  ifOnGpu(stream_, [](auto stream) { gpu::synchronize(stream); });
}

void Stage::download(void* to, const void* from, Index bytes)
{
  if (bytes > 0)
  {
    ifOnGpu(stream_, [&](auto stream) { gpu::download(to, from, bytes, stream); });
  }
}

void Stage::copyOnDevice(const Components& from, const Components& to)
{
  if constexpr (gpu::kBuilt)
  {
    const bool areWhole = isInterleaved(from) && isInterleaved(to);
    for (std::size_t component = 0; component < (areWhole ? 1 : from.size()); ++component)
    {
      copyOnGpu(areWhole ? asOneComponent(from) : from[component],
        areWhole ? asOneComponent(to) : to[component], stream_);
    }
  }
}

} // namespace vkern
