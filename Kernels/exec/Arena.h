#pragma once

#include "exec/Memory.h"

#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace vkern
{

/// Provides host memory for a result that several threads make in pieces of unforeseen size. In a
/// large one, each thread's pieces share huge pages, which are several times cheaper to touch
/// first.
class Arena
{
public:
  explicit Arena(bool isLarge)
    : isLarge_(isLarge)
  {
  }

  /// Returns uninitialised memory that is aligned to 64 bytes and valid as long as the arena.
  void* take(Index bytes);

  /// Keeps memory that already holds a piece.
  void adopt(Buffer memory);

  /// Gives back the unused ends of the huge pages, if they matter. Call it after the last take().
  void trim();

private:
  struct Room
  {
    std::byte* next = nullptr;
    Index bytes = 0;
  };

  bool isLarge_;
  Index takenBytes_ = 0;
  std::mutex mutex_;
  std::vector<Buffer> buffers_;
  std::map<std::thread::id, Room> rooms_;
};

} // namespace vkern
