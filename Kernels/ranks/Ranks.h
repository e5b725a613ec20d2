// Provides collective operations for the MPI ranks that share a job.
#pragma once

#include "core/Collections.h"
#include "ranks/Message.h"

#include <memory>
#include <optional>
#include <string>

namespace vkern
{

/// Declares the MPI calls that Ranks is built on. Every call blocks.
class Transport
{
public:
  virtual ~Transport() = default;
  virtual int rank() const = 0;
  virtual int count() const = 0;

  /// Concatenates the bytes of all ranks in rank order, as MPI_Allgatherv does. Collective.
  virtual void gather(const void* own, void* all, const std::vector<Index>& byteCounts) const = 0;
  virtual void send(int rank, const void* bytes, Index count) const = 0;
  virtual void receive(int rank, void* bytes, Index count) const = 0;
};

/// Another rank has failed. The message is the reason that it gave.
class FailedElsewhere : public std::runtime_error
{
public:
  using std::runtime_error::runtime_error;
};

/// Runs collective operations that do not hang when a rank fails. All ranks must make the same
/// collective calls, in the same order, from the thread that runs the pipeline.
///
/// A rank that fails goes straight to agreeOnFailure(). The next collective call on the other ranks
/// then throws FailedElsewhere, so that no rank is left waiting.
class Ranks
{
public:
  /// Creates a group that has only this process.
  Ranks() = default;
  explicit Ranks(std::shared_ptr<const Transport> transport)
    : transport_(std::move(transport))
  {
  }

  int rank() const { return transport_ ? transport_->rank() : 0; }
  int count() const { return transport_ ? transport_->count() : 1; }
  bool areSeveral() const { return count() > 1; }

  /// Returns every rank's value, in rank order. Collective.
  template <class T>
  std::vector<T> allGather(const T& value) const
  {
    if (!areSeveral())
    {
      return std::vector<T>(1, value);
    }
    Message mine;
    mine.put(value);
    return mapped(gather(mine), &Message::take<T>);
  }

  /// Returns the items of all ranks, concatenated in rank order. Collective.
  template <class T>
  std::vector<T> allGatherV(const std::vector<T>& items) const
  {
    return flattened(allGather(items));
  }

  /// Combines the ranks' items element by element with `T::include()`, in rank order. All ranks
  /// must pass the same number of items. Collective.
  template <class T>
  std::vector<T> allReduce(const std::vector<T>& items) const
  {
    std::vector<T> all = allGatherV(items);
    for (std::size_t index = items.size(); index < all.size(); ++index)
    {
      all[index % items.size()].include(all[index]);
    }
    all.resize(items.size());
    return all;
  }

  /// Waits until all ranks have made this call, as MPI_Barrier does. Collective.
  void barrier() const { any(false); }

  /// These return the logical OR, the bitwise OR and the sum over all ranks. Collective.
  bool any(bool holds) const { return bitsOfAny(holds) != 0; }
  unsigned bitsOfAny(unsigned bits) const;
  Index sum(Index value) const;

  /// Sends `toEach[r]` to each rank r, and returns the message from each rank. Collective.
  std::vector<Message> exchange(std::vector<Message> toEach) const;

  /// Ends the job, and returns the problem of the lowest rank that has one. Every rank must call
  /// this last, unless an earlier call has thrown FailedElsewhere. Collective.
  std::optional<std::string> agreeOnFailure(const std::optional<std::string>& problem) const;

private:
  enum class State : std::uint8_t
  {
    Working,
    Done,
    Failed
  };

  std::vector<Message> gather(Message& mine, State state = State::Working) const;

  std::shared_ptr<const Transport> transport_;
};

} // namespace vkern
