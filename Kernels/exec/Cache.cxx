#include "exec/Cache.h"

#include "core/Collections.h"

namespace vkern
{

Index Cache::budget()
{
  const std::scoped_lock lock(mutex_);
  return budget_(held_);
}

/// The caller frees what is dropped once it has left the lock.
void Cache::moveOut(Entries::iterator entry, Entries& dropped)
{
  held_ -= entry->cost;
  entry->owner->entries_.erase(entry->number);
  dropped.splice(dropped.end(), entries_, entry);
}

std::shared_ptr<const void> Cache::Items::findAny(Index number)
{
  const std::scoped_lock lock(cache_.mutex_);
  const auto found = entries_.find(number);
  if (found == entries_.end())
  {
    return nullptr;
  }
  cache_.entries_.splice(cache_.entries_.begin(), cache_.entries_, found->second);
  return found->second->item;
}

void Cache::Items::keep(Index number, std::shared_ptr<const void> item, Index cost)
{
  Entries added{ { this, number, std::move(item), cost } };
  Entries dropped;
  const std::scoped_lock lock(cache_.mutex_);
  if (const auto earlier = entries_.find(number); earlier != entries_.end())
  {
    cache_.moveOut(earlier->second, dropped);
  }
  entries_.emplace(number, added.begin());
  cache_.entries_.splice(cache_.entries_.begin(), added);
  cache_.held_ += cost;
  const Index budget = cache_.budget_(cache_.held_);
  while (cache_.held_ > budget && cache_.entries_.size() > 1)
  {
    cache_.moveOut(std::prev(cache_.entries_.end()), dropped);
  }
}

void Cache::Items::clear()
{
  Entries dropped;
  const std::scoped_lock lock(cache_.mutex_);
  while (!entries_.empty())
  {
    cache_.moveOut(entries_.begin()->second, dropped);
  }
}

Index Cache::Items::cost() const
{
  const std::scoped_lock lock(cache_.mutex_);
  return sumOf(entries_, [](const auto& numbered) { return numbered.second->cost; });
}

} // namespace vkern
