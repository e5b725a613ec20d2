// Where the coded chunks of an array lie.
#pragma once

#include "core/Error.h"
#include "exec/Arena.h"
#include "measure/BrickRanges.h"

namespace vkern::pyramid
{

/// The bytes of one coded chunk. They are aligned and padded to kChunkAlignment.
struct ChunkBytes
{
  const std::uint8_t* data = nullptr;
  std::uint32_t count = 0; // in the whole chunk

  /// Only this many are at `data`. They are fewer if the finer levels were not asked for.
  std::uint32_t available = 0;

  /// Keeps `data` alive, unless the store does.
  std::shared_ptr<const void> owner{};
};

using ComponentRanges = std::vector<std::shared_ptr<BrickRanges>>;

/// Hands out chunks to any number of threads. It may lack chunks that are never read, such as those
/// of other ranks.
class ChunkStore
{
public:
  ChunkStore() = default;
  virtual ~ChunkStore() = default;
  ChunkStore(const ChunkStore&) = delete;
  ChunkStore& operator=(const ChunkStore&) = delete;

  /// Returns about how many bytes a chunk takes where it lies, or zero if the store lacks it.
  virtual Index storedBytesOf(int component, Index chunk) const = 0;

  /// Returns all that is needed to decode a chunk from the coarsest level down to `level`. Throws
  /// InputError if that is damaged or cannot be had.
  virtual ChunkBytes read(int component, Index chunk, int level) const = 0;

  /// Returns what the store knows of the decoded values. This may read a file.
  virtual ComponentRanges ranges() const = 0;

  /// Throws InputError for a chunk that cannot be decoded, and says where it has come from.
  [[noreturn]] virtual void refuse(const std::string& fault) const { throw InputError(fault); }
};

/// Holds chunks in host memory. They are added from any threads, and finish() is called last.
class MemoryChunks : public ChunkStore
{
public:
  MemoryChunks(const Shape& shape, const ChunkGrid& chunks);

  /// Copies a coded chunk, which must have at least kSmallestChunkBytes.
  void add(int component, Index chunk, const void* bytes, Index count);
  void finish() { arena_.trim(); }

  Index storedBytesOf(int component, Index chunk) const override;
  ChunkBytes read(int component, Index chunk, int level) const override;
  ComponentRanges ranges() const override { return ranges_; }

private:
  struct Entry
  {
    const std::uint8_t* data = nullptr;
    std::uint32_t count = 0;
  };

  int components_;
  Arena arena_;
  std::vector<Entry> entries_;
  ComponentRanges ranges_;
};

} // namespace vkern::pyramid
