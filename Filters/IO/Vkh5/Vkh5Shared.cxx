// Encoded arrays of which the grids in a .vkh5 file show only parts. Each is stored once, with just
// the chunks that those parts touch.
#include "IO/Vkh5/Vkh5Encodings.h"

#include <map>

namespace vkern::vkh5
{
namespace
{

constexpr const char* kSharedGroup = "Shared";
constexpr const char* kDataset = "Dataset";

/// Remembers which datasets hold the sources of this rank.
class SharedDatasets
{
public:
  Index numberOf(const h5::Node& datasets, const std::shared_ptr<const Source>& source)
  {
    if (numbers_.empty())
    {
      unclaimed_ = generated(datasets.childCount(), [](Index number) { return number; });
    }
    if (numbers_.count(source) == 0)
    {
      numbers_[source] = claim(datasets, *asEncoded(source.get()));
    }
    return numbers_[source];
  }

private:
  /// Prefers a dataset in which earlier ranks have put other parts of the same array.
  Index claim(const h5::Node& datasets, const EncodedSource& source)
  {
    const auto agrees = [&](Index number)
    {
      const h5::Dataset dataset(datasets.child(std::to_string(number)));
      return encodingOf(source).parts->agreesWith(dataset, source);
    };
    const auto found = std::find_if(unclaimed_.begin(), unclaimed_.end(), agrees);
    if (found == unclaimed_.end())
    {
      return datasets.childCount();
    }
    const Index number = *found;
    unclaimed_.erase(found);
    return number;
  }

  std::map<std::shared_ptr<const Source>, Index> numbers_;
  std::vector<Index> unclaimed_;
};

} // namespace

h5::Node writeShared(
  const h5::Node& parent, const std::string& name, const Piece& piece, const Progress& progress)
{
  const EncodedSource& source = *asEncoded(piece.values.get());
  const h5::Node datasets = parent.root().addGroup(kSharedGroup);
  const Index number = parent.ofFile<SharedDatasets>().numberOf(datasets, piece.values);
  encodingOf(source).parts->add(
    datasets, std::to_string(number), source, piece.box, Extent::Parts, false, progress);
  const h5::Node group = parent.addGroup(name);
  group.setText("Encoding", kSharedEncoding);
  group.setOne(kDataset, number);
  return group;
}

h5::Dataset sharedDatasetOf(const h5::Node& group)
{
  return h5::Dataset(
    group.root().child(kSharedGroup).child(std::to_string(group.getOne<Index>(kDataset))));
}

} // namespace vkern::vkh5
