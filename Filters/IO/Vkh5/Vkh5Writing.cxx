// Saves a dataset: all ranks plan their parts, the first merges the plans, all write their chunks,
// and the first has HDF5 store the structure around those.
#include "IO/Vkh5/Vkh5ChunkWriting.h"
#include "IO/Vkh5/Vkh5Dataset.h"
#include "IO/Vkh5/Vkh5Planning.h"
#include "IO/Vkh5/Vkh5Root.h"
#include "IO/Vkh5/Vkh5Series.h"
#include "IO/Vkh5/Vkh5Shared.h"
#include "IO/Vkh5/Vkh5Storing.h"

#include <vtkInformation.h>

namespace vkern::vkh5
{
namespace
{

struct Contents
{
  std::vector<Object*> datasets()
  {
    std::vector<Object*> found = mapped(shared, [](Object& dataset) { return &dataset; });
    root.forEach([&](Object& each) { found.insert(found.end(), each.isDataset(), &each); });
    return found;
  }

  auto fields() { return std::tie(root, shared, times); }

  Object root;
  std::vector<Object> shared;
  std::vector<double> times; // has one entry or none
};

/// Returns the contents of all ranks on the first. Collective.
Contents mergedOnFirst(Contents own, const Ranks& ranks)
{
  std::vector<Message> toEach(ranks.count());
  if (ranks.rank() > 0)
  {
    toEach.front().put(own);
  }
  std::vector<Message> fromEach = ranks.exchange(std::move(toEach));
  for (int rank = 1; rank < ranks.count() && ranks.rank() == 0; ++rank)
  {
    auto [root, shared, times] = fromEach[rank].take<Contents>();
    mergeShared(std::move(shared), root, own.shared);
    own.root.merge(std::move(root));
    own.times = own.times.empty() ? times : own.times;
  }
  return own;
}

} // namespace

void writeFile(const std::string& path, vtkDataObject* data, const Progress& progress,
  const Ranks& ranks, Saving saving)
{
  const bool isStep = saving != Saving::Alone;
  const bool isDurable = saving == Saving::AsLastingStep;
  Plan plan(ranks);
  Contents own{ writeDataset(data, { plan, isStep }, ranks), writeSharedDatasets(plan), {} };
  if (data->GetInformation()->Has(vtkDataObject::DATA_TIME_STEP()))
  {
    own.times = { data->GetInformation()->Get(vtkDataObject::DATA_TIME_STEP()) };
  }
  Contents all = mergedOnFirst(std::move(own), ranks);
  if (ranks.rank() > 0)
  {
    writeChunks(path, 0, {}, plan, isDurable, progress, ranks);
    return;
  }

  h5::Output output(path, isDurable);
  std::optional<double> time = all.times.empty() ? std::nullopt : std::optional(all.times.front());
  time = isStep ? prepareStep(output, all.root, time) : time;
  const h5::Node& file = output.file();
  if (output.isNew())
  {
    // This is all that xarray's other engines show of the file.
    file.root().set("comment",
      "To see the arrays, pip install the VolumeKernels repository, and call "
      "xarray.open_dataset(path, engine='volumekernels').");
  }
  numberShared(all.shared, all.root,
    file.hasChild(kSharedEncoding) ? file.child(kSharedEncoding).childCount() : 0);
  output.addChunks([&](Index end)
    { return writeChunks(path, end, all.datasets(), plan, isDurable, progress, ranks); });
  for (const Object& dataset : all.shared)
  {
    store(output, file.addGroup(kSharedEncoding), dataset);
  }
  if (isStep)
  {
    storeStep(output, std::move(all.root), time.value_or(0));
  }
  else
  {
    all.root.link = kRoot;
    time ? all.root.set("Time", *time) : void();
    describeRoot(all.root, false);
    store(output, file, all.root);
  }
  output.commit();
}

} // namespace vkern::vkh5
