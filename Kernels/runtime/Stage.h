#pragma once

#include "runtime/Backend.h"
#include "runtime/Gpu.h"
#include "runtime/Memory.h"
#include "runtime/View.h"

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
  const void* input(const void* host, Index bytes);
  Components input(const Components& array);

  /// Memory for kernels to write, whose values are in `array` after finish().
  Components output(const Components& array);

  /// Memory for kernels to write, which finish() hands to `consume` on the host.
  void* output(Index bytes, std::function<void(void*)> consume);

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
  void* upload(const void* pinned, Index bytes);
  void transfer(void* to, const void* from, Index bytes);
  bool isInPlace(const Components& array) const;

  Backend backend_;
  gpu::Stream stream_ = nullptr;
  std::vector<Buffer> buffers_;
  std::vector<Output> outputs_;
};

} // namespace vkern
