// The types and fill values of the arrays that a merge gives, which all blocks and ranks share.
#pragma once

#include "ranks/Ranks.h"
#include "sparse/VolumeMerge.h"

namespace vkern
{

class MergeFormats
{
public:
  /// `first` and `second` are the covers of all ranks' pieces of the two grids.
  MergeFormats(const std::vector<sparse::Cover>& first, const std::vector<sparse::Cover>& second,
    sparse::Operation operation);

  const std::map<std::string, sparse::Format>& byName() const { return formats_; }

  /// Changes each format that could not hold the results of some rank, and returns whether the
  /// merge must be repeated. Collective.
  bool adaptTo(const std::vector<sparse::MergeResult>& results, const Ranks& ranks);

private:
  std::map<std::string, sparse::Format> formats_;
  std::set<std::string> withOtherFill_;
};

} // namespace vkern
