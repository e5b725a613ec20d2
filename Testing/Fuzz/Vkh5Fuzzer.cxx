// The validation of .vkh5 files. Checksums would stop flipped bits at once, so the input is a list
// of edits, which are made to a sample through HDF5 and with the checksums mended.
#include "Arrays/ArraySource.h"
#include "Fuzz/Fuzzing.h"
#include "Grid/Volume.h"
#include "IO/Vkh5/Vkh5Dataset.h"
#include "IO/Vkh5/Vkh5Object.h"
#include "core/Crc32.h"
#include "core/Error.h"
#include "encoding/EncodedSource.h"
#include "measure/BrickRanges.h"
#include "pyramid/format/StoredChunk.h"
#include "source/JoinedSource.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataArraySelection.h>
#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include <unistd.h>

#include <cstring>
#include <filesystem>

namespace vkern::fuzzing
{
namespace
{

constexpr const char* kSamples[] = { "v1_compressed", "v1_sparse", "v1_composite", "v1_boxes",
  "v1_pieces", "v2_compressed", "v2_sparse", "v2_composite", "v2_boxes", "v2_pieces", "v2_series" };
constexpr int kMaxEdits = 4;

std::vector<std::string> pathsIn(hid_t file)
{
  std::vector<std::string> paths;
  H5Lvisit(
    file, H5_INDEX_NAME, H5_ITER_INC,
    [](hid_t, const char* path, const H5L_info_t*, void* found) -> herr_t
    {
      if (!std::strstr(path, " expected"))
      {
        static_cast<std::vector<std::string>*>(found)->emplace_back(path);
      }
      return 0;
    },
    &paths);
  return paths;
}

void overwrite(std::vector<std::uint8_t>& bytes, Input& input)
{
  const auto count = static_cast<Index>(bytes.size());
  const int first = input.below(count);
  input.take(bytes.data() + first, std::min<Index>(1 + input.below(8), count - first));
}

void editAttribute(const h5::Node& node, Input& input)
{
  const h5::Id attribute(H5Aopen_by_idx(node, ".", H5_INDEX_NAME, H5_ITER_INC, input.below(12),
                           H5P_DEFAULT, H5P_DEFAULT),
    "opening");
  const h5::Id type(H5Aget_type(attribute), "opening");
  std::vector<std::uint8_t> bytes(H5Aget_storage_size(attribute));
  H5Aread(attribute, type, bytes.data());
  overwrite(bytes, input);
  H5Awrite(attribute, type, bytes.data());
}

/// Edits the first chunk or part. A dataset of a sample that has the attribute Checksums has no
/// other.
void editValues(const h5::Dataset& dataset, Input& input)
{
  const h5::Layout& layout = dataset.layout();
  const h5::Dims corner(layout.dims.size());
  hsize_t stored = layout.dims.front();
  h5::check(layout.chunk.empty()
      ? 0
      : H5Dget_chunk_storage_size(dataset.values(), dataset.positionOf(corner).data(), &stored),
    "measuring");
  std::vector<std::uint8_t> bytes(stored);
  std::uint32_t skipped = 0;
  const auto count = static_cast<Index>(bytes.size());
  layout.chunk.empty() ? dataset.readAll(bytes.data())
                       : void(H5Dread_chunk(dataset.values(), H5P_DEFAULT,
                           dataset.positionOf(corner).data(), &skipped, bytes.data()));
  const bool isPyramid = vkh5::hasOwnFilter(layout, hdf5::Codec::Pyramid);
  bytes = isPyramid ? pyramid::withoutChecksums(bytes.data(), count) : bytes;
  overwrite(bytes, input);
  bytes = isPyramid ? pyramid::withChecksums(bytes) : bytes;
  if (vkh5::hasOwnFilter(layout, hdf5::Codec::PatchedZfp))
  {
    const std::uint32_t checksum = crc32Of(&bytes[4], count - 4);
    std::memcpy(bytes.data(), &checksum, 4);
  }
  layout.chunk.empty() ? dataset.write(0, bytes.data(), count)
                       : void(H5Dwrite_chunk(dataset.values(), H5P_DEFAULT, 0,
                           dataset.positionOf(corner).data(), count, bytes.data()));
  if (dataset.has("Checksums"))
  {
    auto checksums = dataset.get<std::uint32_t>("Checksums");
    checksums.front() = crc32Of(bytes.data(), count);
    dataset.set("Checksums", checksums);
  }
}

void edit(const std::string& path, Input& input)
{
  const h5::Session session;
  const h5::Node file(H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT), "opening");
  const std::vector<std::string> paths = pathsIn(file);
  const auto anyPath = [&] { return paths[input.below(static_cast<Index>(paths.size()))]; };
  for (int count = 0; count < kMaxEdits && !input.isEmpty(); ++count)
  {
    const std::string target = anyPath();
    const int kind = input.below(8);
    if (kind < 4)
    {
      editAttribute(file.child(target), input);
    }
    else if (kind < 6)
    {
      editValues(vkh5::datasetOf(file.child(target)), input);
    }
    else // another object takes its place, or none
    {
      const h5::Node other = file.child(anyPath());
      H5Oincr_refcount(other);
      H5Ldelete(file, target.c_str(), H5P_DEFAULT);
      if (kind == 6)
      {
        H5Olink(other, file, target.c_str(), H5P_DEFAULT, H5P_DEFAULT);
      }
      return; // the paths have changed
    }
  }
}

/// A coarse level comes first, because it reads only the starts of chunks that are not cached.
void readSome(const std::shared_ptr<const Source>& source)
{
  const Piece piece = piecesOf(source).front();
  const EncodedSource* encoded = asEncoded(piece.values.get());
  if (const auto ranges = encoded ? encoded->storedRanges(0) : nullptr)
  {
    Stage stage(Backend::Cpu);
    const Box first{ perAxis([&](int axis) { return piece.box.origin[axis] / 4; }), { 1, 1, 1 } };
    encoded->readLevelInto(2, first, stage, stage.scratch(source->shape().withSize(first.size)));
    stage.finish();
    ranges->in({ piece.box.origin, { 99, 99, 99 } });
  }
  decodeSome(*source);
}

void read(const std::string& path, const std::optional<Box>& points)
{
  vkh5::File file(path);
  file.goToStep(file.times().size() - 1);
  vtkNew<vtkDataArraySelection> arrays[2];
  file.listArrays(arrays[0], arrays[1]);
  const auto data = file.read({ { arrays[0], arrays[1] }, points, 0, 1, Backend::Cpu }, {});
  for (vtkDataSet* grid : vtkCompositeDataSet::GetDataSets(data))
  {
    for (int onCells = 0; onCells < 2 && extentOf(grid); ++onCells)
    {
      vtkDataSetAttributes* attributes = attributesOf(grid, onCells == 1);
      for (int index = 0; index < attributes->GetNumberOfArrays(); ++index)
      {
        if (vtkDataArray* array = attributes->GetArray(index);
          array && array->GetDataType() != VTK_BIT)
        {
          readSome(sourceOf(array, sizeOf(grid, onCells == 1)));
        }
      }
    }
  }
}

} // namespace
} // namespace vkern::fuzzing

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count)
{
  namespace fs = std::filesystem;
  using namespace vkern;
  fuzzing::Input input(bytes, count);
  const fs::path path = fs::temp_directory_path() / ("fuzz" + std::to_string(getpid()) + ".vkh5");
  fs::copy_file(fs::path(VKERN_SAMPLES) /
      (std::string(fuzzing::kSamples[input.below(std::size(fuzzing::kSamples))]) + ".vkh5"),
    path, fs::copy_options::overwrite_existing);
  const int corner = input.below(8);
  vtkObject::GlobalWarningDisplayOff();
  try
  {
    fuzzing::edit(path, input);
    fuzzing::read(
      path, corner < 4 ? std::nullopt : std::optional(Box{ { corner - 3, 1, 4 }, { 3, 1, 9 } }));
  }
  catch (const InputError&)
  {
    fs::remove(path);
  }
  fs::remove(path);
  return 0;
}
