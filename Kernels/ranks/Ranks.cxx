#include "ranks/Ranks.h"

#include <numeric>

namespace vkern
{

unsigned Ranks::bitsOfAny(unsigned bits) const
{
  const std::vector<unsigned> all = allGather(bits);
  return std::accumulate(all.begin(), all.end(), 0U, std::bit_or<>());
}

Index Ranks::sum(Index value) const
{
  const std::vector<Index> all = allGather(value);
  return std::accumulate(all.begin(), all.end(), Index{ 0 });
}

std::vector<Message> Ranks::exchange(std::vector<Message> toEach) const
{
  struct Delivery
  {
    int from;
    int to;
    Index bytes;
  };
  std::vector<Delivery> sent;
  for (int to = 0; to < count(); ++to)
  {
    if (to != rank() && toEach[to].size() > 0)
    {
      sent.push_back({ rank(), to, toEach[to].size() });
    }
  }
  std::vector<Message> fromEach(count());
  fromEach[rank()] = std::move(toEach[rank()]);
  std::vector<Delivery> mine;
  for (const Delivery& delivery : allGatherV(sent))
  {
    if (delivery.to == rank())
    {
      fromEach[delivery.from] = Message(delivery.bytes);
    }
    if (delivery.to == rank() || delivery.from == rank())
    {
      mine.push_back(delivery);
    }
  }
  barrier(); // a rank without the memory must say so before others send to it

  // All ranks sort the deliveries the same way, which prevents a deadlock. The deliveries with
  // equal `from ^ to` form a round in which each rank has one partner.
  std::sort(mine.begin(), mine.end(), [](const Delivery& a, const Delivery& b)
    { return std::pair(a.from ^ a.to, a.from) < std::pair(b.from ^ b.to, b.from); });
  for (const auto& [from, to, bytes] : mine)
  {
    from == rank() ? transport_->send(to, toEach[to].data(), bytes)
                   : transport_->receive(from, fromEach[from].data(), bytes);
  }
  return fromEach;
}

std::optional<std::string> Ranks::agreeOnFailure(const std::optional<std::string>& problem) const
{
  if (!areSeveral())
  {
    return problem;
  }
  Message mine;
  mine.put(problem.value_or(""));
  try
  {
    gather(mine, problem ? State::Failed : State::Done);
    return std::nullopt;
  }
  catch (const FailedElsewhere& failure)
  {
    return failure.what();
  }
}

std::vector<Message> Ranks::gather(Message& mine, State state) const
{
  using Header = std::array<Index, 2>;
  const Header header{ static_cast<Index>(state), mine.size() };
  std::vector<Header> headers(count());
  transport_->gather(&header, headers.data(), std::vector<Index>(count(), sizeof(Header)));

  const auto byteCounts = mapped(headers, [](const Header& of) { return of[1]; });
  Message all(std::accumulate(byteCounts.begin(), byteCounts.end(), Index{ 0 }));
  transport_->gather(mine.data(), all.data(), byteCounts);

  std::vector<Message> messages;
  const std::byte* next = all.data();
  for (const auto& [itsState, bytes] : headers)
  {
    Message& message = messages.emplace_back(bytes);
    std::copy_n(next, bytes, message.data());
    next += bytes;
    if (itsState == static_cast<Index>(State::Failed))
    {
      throw FailedElsewhere(message.take<std::string>());
    }
  }
  if (anyOf(headers, [&](const Header& of) { return of[0] != header[0]; }))
  {
    throw FailedElsewhere("The MPI ranks do not run the same pipeline.");
  }
  return messages;
}

} // namespace vkern
