#include "exec/Cache.h"

#include <gtest/gtest.h>

namespace vkern::testing
{
namespace
{

TEST(Cache, DropsWhatWasUsedLongestAgoOfAllOwners)
{
  Cache cache([](Index) { return 10; });
  Cache::Items first(cache);
  Cache::Items second(cache);
  first.keep(0, std::make_shared<int>(1), 4);
  second.keep(0, std::make_shared<int>(2), 4);
  const auto held = second.find<int>(0);
  EXPECT_EQ(*first.find<int>(0), 1);
  first.keep(1, std::make_shared<int>(3), 4);
  EXPECT_FALSE(second.find<int>(0));
  EXPECT_EQ(*held, 2);
  EXPECT_EQ(first.cost(), 8);

  second.keep(5, std::make_shared<int>(4), 99);
  EXPECT_EQ(std::pair(first.cost(), second.cost()), (std::pair<Index, Index>(0, 99)));
}

} // namespace
} // namespace vkern::testing
