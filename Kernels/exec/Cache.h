// Keeps what can be had again, within a budget. The item that was used longest ago goes first.
#pragma once

#include "core/Box.h"

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace vkern
{

/// Any number of threads may use a cache. An item that is dropped lives on for those who hold it.
class Cache
{
public:
  class Items;

  /// `budget` gets the cost of all items, and returns the most that they may cost. The newest item
  /// stays, whatever it costs.
  explicit Cache(std::function<Index(Index held)> budget)
    : budget_(std::move(budget))
  {
  }

  Index budget();

private:
  struct Entry
  {
    Items* owner;
    Index number;
    std::shared_ptr<const void> item;
    Index cost;
  };
  using Entries = std::list<Entry>;

  void moveOut(Entries::iterator entry, Entries& dropped);

  std::function<Index(Index)> budget_;
  std::mutex mutex_;
  Entries entries_; // the newest first
  Index held_ = 0;
};

/// The numbered items that one owner has in a cache. They are dropped with this object.
class Cache::Items
{
public:
  explicit Items(Cache& cache)
    : cache_(cache)
  {
  }
  ~Items() { clear(); }
  Items(const Items&) = delete;
  Items& operator=(const Items&) = delete;

  /// Returns null if the item was never kept, or has been dropped.
  template <class T>
  std::shared_ptr<const T> find(Index number)
  {
    return std::static_pointer_cast<const T>(findAny(number));
  }

  /// Replaces any item of that number.
  void keep(Index number, std::shared_ptr<const void> item, Index cost);
  void clear();
  Index cost() const;

private:
  friend Cache;

  std::shared_ptr<const void> findAny(Index number);

  Cache& cache_;
  std::unordered_map<Index, Entries::iterator> entries_;
};

} // namespace vkern
