#include "IO/Zfp/vtkH5ZFPReader.h"

#include "Arrays/MemoryLimit.h"
#include "Arrays/PlainArray.h"
#include "Core/Execution.h"
#include "Grid/Volume.h"
#include "IO/Zfp/ZfpFilterValues.h"
#include "core/ChunkGrid.h"
#include "core/Error.h"
#include "zfp/stream/StreamReading.h"

#include <vtkDataArraySelection.h>
#include <vtkImageData.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>

#include <filesystem>
#include <fstream>

namespace vkern
{
namespace
{

constexpr Index kBatchValues = Index{ 64 } << 20;
constexpr Index kMaxBatchChunks = 1024;

/// The paths of the datasets that went through the filter.
std::vector<std::string> zfpDatasetsIn(const h5::Node& file)
{
  std::vector<std::string> paths;
  const auto visit = [](hid_t root, const char* path, const H5L_info_t* link, void* found) -> herr_t
  {
    const hid_t dataset =
      link->type == H5L_TYPE_HARD ? H5Dopen2(root, path, H5P_DEFAULT) : H5I_INVALID_HID;
    const hid_t properties = H5Dget_create_plist(dataset);
    if (H5Pget_filter_by_id2(
          properties, h5::kZfpFilter, nullptr, nullptr, nullptr, 0, nullptr, nullptr) >= 0)
    {
      static_cast<std::vector<std::string>*>(found)->emplace_back(path);
    }
    H5Pclose(properties);
    H5Dclose(dataset);
    return 0;
  };
  h5::check(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, visit, &paths), "listing its datasets");
  return paths;
}

/// A dataset as a volume: its last axis is x, and beyond three axes, those of length one are left
/// out.
struct ZfpDataset
{
  explicit ZfpDataset(const h5::Node& node)
    : dataset(node)
  {
    const h5::Layout& layout = dataset.layout();
    for (int axis = static_cast<int>(layout.dims.size()) - 1; axis >= 0; --axis)
    {
      if (layout.dims.size() <= 3 || layout.dims[axis] != 1)
      {
        axes.push_back(axis);
      }
    }
    if (axes.size() > 3 || layout.chunk.empty())
    {
      dataset.refuse("has " + std::to_string(axes.size()) +
        " dimensions, and only 1D, 2D and 3D datasets can be read. Deselect it");
    }
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
    {
      if (layout.dims[axes[axis]] > VTK_INT_MAX || layout.chunk[axes[axis]] < 1)
      {
        dataset.refuse("has 2^31 values or more on one axis");
      }
      grid.size[axis] = static_cast<Index>(layout.dims[axes[axis]]);
      grid.side[axis] = static_cast<Index>(layout.chunk[axes[axis]]);
    }
  }

  h5::Dims cornerOf(Index chunk) const
  {
    h5::Dims corner(dataset.layout().dims.size());
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
    {
      corner[axes[axis]] = grid[chunk].origin[axis];
    }
    return corner;
  }

  h5::Dataset dataset;
  std::vector<int> axes;
  ChunkGrid grid{ { 1, 1, 1 }, { 1, 1, 1 } };
};

struct StoredChunk
{
  Box box;
  PaddedBytes bytes;
  bool isCoded;
  std::shared_ptr<const Source> values{};
};

/// A chunk that was never written holds the fill value, and one that the filter gave up on is
/// plain.
std::shared_ptr<const Source> valuesOf(
  const StoredChunk& chunk, const zfp::StreamFormat& format, void* fill)
{
  const Shape shape{ format.type, chunk.box.size };
  if (chunk.bytes.count() == 0)
  {
    return std::make_shared<PlainSource>(Components{ { fill, shape.type, shape.size } });
  }
  if (chunk.isCoded)
  {
    return zfp::readStream(chunk.bytes, 0, format, shape.size).array;
  }
  if (chunk.bytes.count() != shape.bytes())
  {
    throw InputError("a chunk has the wrong size");
  }
  return std::make_shared<PlainSource>(interleaved(chunk.bytes.data(), shape));
}

vtkSmartPointer<vtkDataArray> decode(
  const ZfpDataset& zfp, const Box& box, Backend backend, const Progress& progress)
{
  const auto& [dataset, axes, grid] = zfp;
  const zfp::StreamFormat format = h5::chunkFormatOf(dataset, grid.side);
  const Shape shape{ format.type, box.size };
  requireMemoryFor("'" + dataset.path() + "'", shape, "Read a part of it, with Extract Subset");
  std::uint64_t fill = 0;
  H5Pget_fill_value(
    h5::Id(H5Dget_create_plist(dataset), "reading the fill value"), h5::typeOf(format.type), &fill);
  Buffer memory = allocate(shape.bytes());
  const Components values = interleaved(memory.get(), shape);

  const std::vector<Index> numbers = grid.touching(box);
  const auto count = static_cast<Index>(numbers.size());
  const Index batch = std::clamp<Index>(kBatchValues / product(grid.side), 1, kMaxBatchChunks);
  for (Index first = 0; first < count; first += batch)
  {
    std::vector<StoredChunk> chunks;
    for (Index place = first; place < std::min(first + batch, count); ++place)
    {
      const h5::Dims corner = zfp.cornerOf(numbers[place]);
      PaddedBytes bytes(dataset.chunkBytes(corner));
      const bool isCoded = bytes.count() > 0 && dataset.readChunk(corner, bytes.data());
      chunks.push_back({ grid[numbers[place]], std::move(bytes), isCoded });
    }
    forEachTile(Backend::Cpu, static_cast<Index>(chunks.size()), {},
      [&](Index chunk, Stage& /*stage*/)
      {
        std::optional<OneThread> alone; // which need not search for the blocks before taking them
        if (static_cast<int>(chunks.size()) >= threadCount())
        {
          alone.emplace();
        }
        chunks[chunk].values = valuesOf(chunks[chunk], format, &fill);
      });
    const Progress own = partOf(progress, first, static_cast<Index>(chunks.size()), count);
    runOn(backend, { shape.bytes(), chunks.front().values->bytesPerCoreSecond() },
      [&](Backend chosen)
      {
        const Tiling tiles = tilesFor(chosen, shape.withSize(zfp.grid.side), Source::kGrain);
        forEachTile(chosen, static_cast<Index>(chunks.size()) * tiles.count(), own,
          [&](Index item, Stage& stage)
          {
            const StoredChunk& chunk = chunks[item / tiles.count()];
            if (const Box part =
                  tiles[item % tiles.count()].movedBy(chunk.box.origin).intersection(box);
              !part.isEmpty())
            {
              chunk.values->readInto(part.relativeTo(chunk.box.origin), stage,
                crop(values, part.relativeTo(box.origin)));
            }
          });
      });
  }
  const PlainSource decoded(values);
  return newPlainArray(newEmptyArray(vtkTypeOf(shape.type), dataset.path().substr(1)), shape,
    std::move(memory), rangesOf(decoded));
}

/// At first, those are selected that can be read beside the first one.
std::vector<ZfpDataset> selectedIn(const h5::Node& file, vtkDataArraySelection* selection)
{
  std::vector<ZfpDataset> selected;
  std::optional<std::string> unreadable;
  for (const std::string& path : zfpDatasetsIn(file))
  {
    if (!selection->ArrayExists(path.c_str()))
    {
      Index3 size{};
      const auto problem = problemOf([&] { size = ZfpDataset(file.child(path)).grid.size; });
      selection->AddArray(
        path.c_str(), !problem && (selected.empty() || size == selected.front().grid.size));
    }
    if (!selection->ArrayIsEnabled(path.c_str()))
    {
      unreadable = unreadable ? unreadable : problemOf([&] { ZfpDataset{ file.child(path) }; });
      continue;
    }
    selected.emplace_back(file.child(path));
    if (selected.back().grid.size != selected.front().grid.size)
    {
      throw InputError("'" + selected.front().dataset.path() + "' and '/" + path +
        "' differ in size. Select datasets of one size");
    }
  }
  if (selected.empty())
  {
    throw InputError(unreadable.value_or("no dataset that went through H5Z-ZFP is selected"));
  }
  return selected;
}

/// Whether the file has HDF5's signature, or as much of it as fits.
bool beginsAsHdf5(const char* path)
{
  const std::string signature = "\x89HDF\r\n\x1a\n";
  std::string start = signature;
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), static_cast<std::streamsize>(start.size()));
  return file.is_open() && start == signature;
}

} // namespace
} // namespace vkern

vtkStandardNewMacro(vtkH5ZFPReader);

int vtkH5ZFPReader::CanReadFile(const char* name)
{
  const vkern::h5::Session session;
  bool canRead = false;
  vkern::problemOf(
    [&]
    {
      if (name && std::filesystem::is_regular_file(name))
      {
        // No reader can open a file that is cut short, but this one opens the rest of its series.
        canRead = vkern::beginsAsHdf5(name);
        canRead = !vkern::zfpDatasetsIn(vkern::h5::Node::openFile(name)).empty();
      }
    });
  return canRead;
}

vtkSmartPointer<vtkDataObject> vtkH5ZFPReader::ReadOutline(vtkInformation* /*information*/)
{
  const vkern::h5::Session session;
  const auto image = vtkSmartPointer<vtkImageData>::New();
  vkern::setExtent(image,
    { {},
      vkern::selectedIn(
        vkern::h5::Node::openFile(this->FileName), this->GetPointDataArraySelection())
        .front()
        .grid.size });
  return image;
}

vtkSmartPointer<vtkDataObject> vtkH5ZFPReader::Read(
  const vkern::Box& points, vtkInformation* /*request*/)
{
  const vkern::h5::Session session;
  const auto selected = vkern::selectedIn(
    vkern::h5::Node::openFile(this->FileName), this->GetPointDataArraySelection());
  const vkern::Box box = points.intersection({ {}, selected.front().grid.size });
  const auto image = vtkSmartPointer<vtkImageData>::New();
  vkern::setExtent(image, box);
  const vkern::Progress progress = vkern::progressOf(this);
  const auto count = static_cast<vkern::Index>(box.isEmpty() ? 0 : selected.size());
  for (vkern::Index index = 0; index < count; ++index)
  {
    const auto array = vkern::decode(selected[index], box, vkern::usableBackend(this->Backend),
      vkern::partOf(progress, index, 1, count));
    index == 0 ? image->GetPointData()->SetScalars(array) : image->GetPointData()->AddArray(array);
  }
  return image;
}
