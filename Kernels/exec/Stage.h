#pragma once

#include "core/View.h"
#include "exec/Backend.h"
#include "exec/Copy.h"
#include "exec/Gpu.h"
#include "exec/Memory.h"

#include <functional>
#include <vector>

namespace vkern
{

/// Carries one tile of work to a back end and back, so that an algorithm is written once for both.
/// On the CPU it hands data over in place. On the GPU it copies through pinned memory, on a stream
/// of its own. Whatever it returns is valid until finish().
class Stage
{
public:
  explicit Stage(Backend backend);
  ~Stage();
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  /// Where this stage's kernels read and write.
  Space space() const { return backend_ == Backend::Gpu ? Space::Device : Space::Host; }
  gpu::Stream stream() const { return stream_; }

  void* scratch(Index bytes);
  Components scratch(const Shape& shape);

  /// The given values, where kernels can read them.
  Components input(const Components& array);

  /// What `fill` writes on the host, where kernels can read it.
  void* input(Index bytes, const std::function<void(void*)>& fill);
  Components input(const Shape& shape, const std::function<void(const Components&)>& fill);

  /// Memory for kernels to write, whose values are in `array` after finish().
  Components output(const Components& array);

  /// Memory for kernels to write, which finish() hands to `consume` on the host.
  void* output(Index bytes, std::function<void(void*)> consume);

  /// Between arrays of one shape in any spaces. On the host it is done at once, on the GPU ahead of
  /// the kernels that follow, and from the GPU to the host by finish().
  void copy(const Components& from, const Components& to);

  /// Has finish() call `action`, after it has delivered the outputs requested so far.
  void onFinish(std::function<void()> action);

  /// Keeps memory alive until finish().
  void retain(std::shared_ptr<void> memory) { retained_.push_back(std::move(memory)); }

  /// For a `consume` function: takes over the memory that it was given.
  Buffer release(void* host);

  /// Zeroes memory of this stage, ahead of the kernels that follow.
  void clear(void* memory, Index bytes);

  /// For a `consume` function: scratch memory, on the host.
  void* fetch(void* written, Index bytes);

  /// Queues the outputs' downloads behind the tile's kernels.
  void submit();

  /// Waits for the submitted tile, delivers its outputs in order, and is ready for the next.
  void finish();

private:
  struct Output
  {
    void* written;
    void* onHost;
    Index bytes;
    std::function<void(void*)> consume;
  };

  void* hold(MemoryKind kind, Index bytes);
  void* besideOnHost(void* scratch, Index bytes);
  void wait();
  void download(void* to, const void* from, Index bytes);
  void copyOnDevice(const Components& from, const Components& to);

  Backend backend_;
  gpu::Stream stream_ = nullptr;
  std::vector<Buffer> buffers_;
  std::vector<std::shared_ptr<void>> retained_;
  std::vector<Output> outputs_;
};

} // namespace vkern
