#include "pyramid/ChunkStore.h"

#include "pyramid/format/Job.h"

#include <cstring>
#include <stdexcept>

namespace vkern::pyramid
{
namespace
{

constexpr Index kLargeArrayBytes = 64 << 20;

} // namespace

MemoryChunks::MemoryChunks(const Shape& shape, const ChunkGrid& chunks)
  : components_(shape.components)
  , arena_(shape.bytes() >= kLargeArrayBytes)
  , entries_(chunks.count() * shape.components)
  , ranges_(generated(components_, [&](int) { return std::make_shared<BrickRanges>(chunks); }))
{
}

void MemoryChunks::add(int component, Index chunk, const void* bytes, Index count)
{
  auto* kept = static_cast<std::uint8_t*>(arena_.take(roundUp(count, kChunkAlignment)));
  std::memset(kept + count, 0, roundUp(count, kChunkAlignment) - count);
  std::memcpy(kept, bytes, count);
  entries_[chunk * components_ + component] = { kept, static_cast<std::uint32_t>(count) };
}

Index MemoryChunks::storedBytesOf(int component, Index chunk) const
{
  const Entry& entry = entries_[chunk * components_ + component];
  return entry.data ? entry.count + Index{ sizeof(Entry) } : 0;
}

ChunkBytes MemoryChunks::read(int component, Index chunk, int /*level*/) const
{
  const Entry& entry = entries_[chunk * components_ + component];
  if (!entry.data)
  {
    throw std::logic_error("a chunk that is read was never written");
  }
  return { entry.data, entry.count, entry.count };
}

} // namespace vkern::pyramid
