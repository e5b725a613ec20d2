// The processes that share a job.
#pragma once

#include "ranks/Message.h"

#include <memory>
#include <optional>
#include <string>

namespace vkern
{

/// What MPI does for Ranks. Every call blocks.
class Transport
{
public:
  virtual ~Transport() = default;
  virtual int rank() const = 0;
  virtual int count() const = 0;

  /// Gives each rank the bytes of all, one rank's after the other's.
  virtual void gather(const void* own, void* all, const std::vector<Index>& byteCounts) const = 0;
  virtual void send(int rank, const void* bytes, Index count) const = 0;
  virtual void receive(int rank, void* bytes, Index count) const = 0;
};

/// Another rank has failed, for the reason that it gives.
class FailedElsewhere : public std::runtime_error
{
public:
  using std::runtime_error::runtime_error;
};

/// All ranks take the same steps, in the same order and from the thread that runs the pipeline.
/// A rank that fails goes straight to settle(). Whichever step the others take next then throws
/// FailedElsewhere, so that none is left waiting.
class Ranks
{
public:
  /// This process alone.
  Ranks() = default;
  explicit Ranks(std::shared_ptr<const Transport> transport)
    : transport_(std::move(transport))
  {
  }

  int own() const { return transport_ ? transport_->rank() : 0; }
  int count() const { return transport_ ? transport_->count() : 1; }
  bool areSeveral() const { return count() > 1; }

  /// The value of each rank.
  template <class T>
  std::vector<T> allGather(const T& value) const
  {
    if (!areSeveral())
    {
      return std::vector<T>(1, value);
    }
    Message mine;
    mine.put(value);
    std::vector<T> values;
    for (Message& message : gather(mine))
    {
      values.push_back(message.take<T>());
    }
    return values;
  }

  /// The items of all ranks, one rank's after the other's.
  template <class T>
  std::vector<T> allGatherV(const std::vector<T>& items) const
  {
    std::vector<T> all;
    for (const std::vector<T>& ofRank : allGather(items))
    {
      all.insert(all.end(), ofRank.begin(), ofRank.end());
    }
    return all;
  }

  /// Each item, after it has include()d those in its place on all later ranks.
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

  /// Until all have come this far.
  void wait() const { any(false); }

  bool any(bool holds) const { return bitsOfAny(holds) != 0; }
  unsigned bitsOfAny(unsigned bits) const;
  Index sum(Index value) const;

  /// Sends each rank its message, and gives the one from each.
  std::vector<Message> exchange(std::vector<Message> toEach) const;

  /// The last step, unless one has thrown FailedElsewhere. Gives the first problem of any rank.
  std::optional<std::string> settle(const std::optional<std::string>& problem) const;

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
