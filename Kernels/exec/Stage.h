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

  /// Returns where this stage's kernels read and write.
  Space space() const { return backend_ == Backend::Gpu ? Space::Device : Space::Host; }
  gpu::Stream stream() const { return stream_; }

  void* scratch(Index bytes);
  Components scratch(const Shape& shape);

  /// Returns the given values in memory that the stage's kernels can read.
  Components input(const Components& array);

  /// Calls `fill` with host memory, and returns its contents in memory that the kernels can read.
  void* input(Index bytes, const std::function<void(void*)>& fill);
  Components input(const Shape& shape, const std::function<void(const Components&)>& fill);

  /// Returns memory for kernels to write, whose values are in `array` after finish().
  Components output(const Components& array);

  /// Returns memory for kernels to write, which finish() hands to `consume` on the host.
  void* output(Index bytes, std::function<void(void*)> consume);

  /// Copies between arrays of one shape in any spaces. A copy on the host is done at once, a copy
  /// to the GPU ahead of the kernels that follow, and a copy from the GPU to the host by finish().
  void copy(const Components& from, const Components& to);

  /// Has finish() call `action`, after it has delivered the outputs requested so far.
  void onFinish(std::function<void()> action);

  /// Keeps memory alive until finish().
  void retain(std::shared_ptr<void> memory) { retained_.push_back(std::move(memory)); }

  /// Takes over the memory that a `consume` function was given. Only that function may call it.
  Buffer release(void* host);

  /// Zeroes memory of this stage, ahead of the kernels that follow.
  void clear(void* memory, Index bytes);

  /// Returns the contents of scratch memory on the host. Only a `consume` function may call it.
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
