#include "IO/Vkh5/Vkh5Shared.h"

#include "IO/Vkh5/Vkh5Encodings.h"

namespace vkern::vkh5
{

Object writeShared(const Piece& piece, Plan& plan)
{
  const auto found = std::find_if(plan.shared.begin(), plan.shared.end(),
    [&](const Plan::Shared& shared) { return shared.source == piece.values; });
  Object group;
  group.set(kEncodingKey, kSharedEncoding);
  group.sharedDataset = found - plan.shared.begin();
  (found == plan.shared.end() ? plan.shared.emplace_back(Plan::Shared{ piece.values, {} }) : *found)
    .boxes.push_back(piece.box);
  return group;
}

std::vector<Object> writeSharedDatasets(Plan& plan)
{
  return mapped(plan.shared, [&](const Plan::Shared& shared)
    { return encodingOf(*shared.source)->writeParts(shared.source, shared.boxes, plan); });
}

void mergeShared(std::vector<Object> own, Object& pieces, std::vector<Object>& all)
{
  auto unclaimed = generated(static_cast<Index>(all.size()), [](Index number) { return number; });
  const std::vector<Index> numbers = mapped(own,
    [&](Object& dataset)
    {
      const auto found = std::find_if(unclaimed.begin(), unclaimed.end(),
        [&](Index number) { return all[number].agreesWith(dataset); });
      if (found == unclaimed.end())
      {
        all.push_back(std::move(dataset));
        return static_cast<Index>(all.size()) - 1;
      }
      const Index number = *found;
      unclaimed.erase(found);
      append(all[number].shares, dataset.shares);
      return number;
    });
  pieces.forEach([&](Object& piece)
    { piece.sharedDataset = piece.sharedDataset < 0 ? -1 : numbers[piece.sharedDataset]; });
}

void numberShared(std::vector<Object>& all, Object& pieces, Index first)
{
  std::vector<Object> used;
  std::vector<Index> places(all.size(), -1);
  pieces.forEach(
    [&](Object& piece)
    {
      if (piece.sharedDataset < 0)
      {
        return;
      }
      Index& place = places[piece.sharedDataset];
      if (place < 0)
      {
        place = static_cast<Index>(used.size());
        used.emplace_back(std::move(all[piece.sharedDataset])).link = std::to_string(first + place);
      }
      piece.sharedDataset = first + place;
      piece.chunked = used[place].chunked;
      piece.set(kSharedDataset, piece.sharedDataset);
    });
  all = std::move(used);
}

h5::Dataset sharedDatasetOf(const h5::Node& group)
{
  return h5::Dataset(
    group.root().child(kSharedEncoding).child(std::to_string(group.getOne<Index>(kSharedDataset))));
}

} // namespace vkern::vkh5
