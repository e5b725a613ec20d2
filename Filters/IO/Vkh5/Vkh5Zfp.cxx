// Compressed arrays in a .vkh5 file.
#include "IO/Vkh5/Vkh5Chunks.h"
#include "IO/Vkh5/Vkh5Encodings.h"
#include "IO/Zfp/FileZfpArray.h"
#include "IO/Zfp/ZfpFilterValues.h"
#include "core/Error.h"
#include "zfp/stream/Chunks.h"
#include "zfp/stream/StreamParser.h"

#include <vtk_zlib.h>

#include <cstring>

namespace vkern::vkh5
{
namespace
{

using zfp::CodedBlocks;

constexpr int kMaxJointComponents = 64; // more would leave too few chunks for each
constexpr const char* kUncorrected = "Uncorrected";
constexpr const char* kPatches = "Patches";

/// The deflated lengths, then the patches. Nothing if they are all empty.
std::vector<std::uint8_t> packed(const zfp::RecordList& patches)
{
  if (patches.bits() == 0)
  {
    return {};
  }
  const auto lengths = generated(patches.count(),
    [&](Index block) { return static_cast<std::uint16_t>(patches.bitsOf(block) / 8); });
  uLongf bytes = compressBound(2 * lengths.size());
  std::vector<std::uint8_t> part(bytes + patches.bits() / 8);
  if (compress2(part.data(), &bytes, reinterpret_cast<const Bytef*>(lengths.data()),
        2 * lengths.size(), Z_BEST_SPEED) != Z_OK)
  {
    throw std::bad_alloc();
  }
  std::memcpy(&part[bytes], patches.words(), patches.bits() / 8);
  part.resize(bytes + patches.bits() / 8);
  return part;
}

zfp::RecordList unpacked(const PaddedBytes& part, Index blocks, const zfp::StreamFormat& format)
{
  if (part.count() == 0)
  {
    return {};
  }
  std::vector<std::uint16_t> lengths(blocks);
  uLongf bytes = 2 * blocks;
  uLong taken = part.count();
  if (uncompress2(reinterpret_cast<Bytef*>(lengths.data()), &bytes, part.data(), &taken) != Z_OK ||
    bytes != 2 * lengths.size())
  {
    throw InputError("the lengths of some patches are malformed");
  }
  return zfp::parsePatches(lengths, part, static_cast<Index>(taken), format.type, format.dims);
}

/// The step and the known values, as the kernels derive them.
std::vector<double> constantsOf(const zfp::ErrorGuarantee& guarantee, ScalarType type)
{
  return visitFloating(type,
    [&](auto zero)
    {
      const zfp::TypedGuarantee<decltype(zero)> typed(guarantee);
      std::vector<double> constants{ typed.step };
      constants.insert(constants.end(), typed.known, typed.known + typed.knownCount);
      return constants;
    });
}

void writeGuarantee(const h5::Node& node, const zfp::ErrorGuarantee& guarantee, ScalarType type)
{
  const std::vector<double> constants = constantsOf(guarantee, type);
  node.setOne("Bound", guarantee.bound);
  node.setOne("Step", constants.front());
  node.set("Known", std::vector(constants.begin() + 1, constants.end()));
  node.set("Limits", std::vector{ guarantee.floor, guarantee.ceiling });
}

zfp::ErrorGuarantee readGuarantee(const h5::Node& node, ScalarType type, ScalarType codedType)
{
  constexpr std::size_t kFirstFill = zfp::TypedGuarantee<float>::kFirstFill;
  std::vector<double> constants = node.get<double>("Known");
  const auto limits = node.get<double>("Limits", 2);
  if (!isFloating(codedType) || constants.size() < kFirstFill ||
    constants.size() > kFirstFill + kMaxFills)
  {
    node.refuse("has the wrong number of known values");
  }
  zfp::ErrorGuarantee guarantee{ constants[2], constants[3],
    { constants.begin() + kFirstFill, constants.end() }, node.getOne<double>("Bound"), limits[0],
    limits[1], !isFloating(type) };
  constants.insert(constants.begin(), node.getOne<double>("Step"));
  if (std::memcmp(constantsOf(guarantee, codedType).data(), constants.data(),
        constants.size() * sizeof(double)) != 0) // NOLINT(bugprone-suspicious-memory-comparison)
  {
    node.refuse("has a step or known values that do not follow from its bound");
  }
  return guarantee;
}

/// Writes some components of the array as one H5Z-ZFP dataset, and returns each chunk's patches.
std::vector<std::vector<std::uint8_t>> writeStreams(const h5::Node& parent, const std::string& name,
  const zfp::CompressedArray& array, const zfp::Run& components, bool isRow,
  const Progress& progress)
{
  const Shape shape{ array.codedType(), array.shape().size, static_cast<int>(components.count) };
  const ChunkedShape chunked{ shape,
    ChunkGrid::suiting(shape.size, zfp::kBlockSide, kMaxChunks / shape.components), isRow, true };
  h5::Layout layout = chunked.layout();
  layout.filters = { h5::kZfpFilter };
  layout.filterValues = h5::filterValuesOf(zfp::StreamFormat::of(
    shape.type, chunked.grid.side, array.coding(static_cast<int>(components.first)).parameters));
  std::vector<std::vector<std::uint8_t>> patches(chunked.chunkCount());
  writeChunks(h5::Dataset::create(parent, name, layout), chunked, progress,
    [&](Index chunk, Stage& /*stage*/)
    {
      const auto component = static_cast<int>(components.first + chunk % components.count);
      const CodedBlocks blocks =
        zfp::chunkOf(array, component, chunked.grid, chunk / components.count);
      patches[chunk] = packed(blocks.patches);
      PaddedBytes bytes(roundUp(blocks.stream.bits(), zfp::kStreamWordBits) / 8);
      std::memcpy(bytes.data(), blocks.stream.words(), bytes.count());
      return bytes;
    });
  return patches;
}

/// The chunks of an H5Z-ZFP dataset that a box touches, and perhaps their patches.
struct Streams
{
  Streams(const h5::Dataset& dataset, const Index3& size, const Box& box)
    : chunked(ChunkedShape::of(dataset, size))
    , format(h5::chunkFormatOf(dataset, chunked.grid.side))
    , chunks(FileChunks::touching(dataset, chunked, box))
  {
    if (format.dims != dimsOf(size))
    {
      dataset.refuse("has streams of the wrong dimension");
    }

    // A block takes at least one bit, and nothing else limits the size of the array.
    const auto isShort = [&](Index number)
    { return 8 * chunks.bytesOf(number) < product(zfp::blocksOf(chunked.grid.side)); };
    if (anyOf(chunked.touching(box), isShort))
    {
      dataset.refuse("has a chunk that is too short");
    }
  }

  CodedBlocks read(Index number) const
  {
    CodedBlocks blocks;
    blocks.stream = chunks.parse(
      number, [&](const PaddedBytes& bytes) { return zfp::parseBlocks(bytes, format); });
    if (patches)
    {
      blocks.patches = patches->parse(number,
        [&](const PaddedBytes& bytes) { return unpacked(bytes, blocks.stream.count(), format); });
    }
    return blocks;
  }

  Index bytes() const { return chunks.bytes() + (patches ? patches->bytes() : 0); }

  ChunkedShape chunked;
  zfp::StreamFormat format;
  FileChunks chunks;
  std::optional<FileChunks> patches;
};

/// Reads the blocks in `box` from one dataset with all components, or from one for each.
std::shared_ptr<const zfp::CompressedArray> readBlocks(const std::vector<Streams>& streams,
  ScalarType type, const std::vector<zfp::Coding>& codings, const Box& box)
{
  const ChunkGrid& grid = streams.front().chunked.grid;
  const std::vector<Index> touched = grid.touching(box);
  const auto components = static_cast<int>(codings.size());
  std::vector<CodedBlocks> blocks(touched.size() * components);
  forEachTile(Backend::Cpu, static_cast<Index>(blocks.size()), {},
    [&](Index place, Stage& /*stage*/)
    {
      const Index chunk = touched[place / components];
      const Index component = place % components;
      blocks[place] = streams.size() == 1 ? streams.front().read(chunk * components + component)
                                          : streams[component].read(chunk);
    });
  return zfp::joinChunks({ type, box.size, components }, streams.front().format.type, codings, grid,
    box,
    [&](int component, Index chunk) -> const CodedBlocks&
    {
      const Index place = std::lower_bound(touched.begin(), touched.end(), chunk) - touched.begin();
      return blocks[place * components + component];
    });
}

void writeZfp(const h5::Node& parent, const std::string& name, const EncodedSource& source,
  bool isRow, const Progress& progress)
{
  const auto loaded = FileZfpArray::inMemory({ std::shared_ptr<void>(), &source });
  const zfp::CompressedArray& array = *loaded;
  // H5Z-ZFP has no way to say that a stream counts an axis of length one, as some .zfp files do.
  if (array.coding(0).parameters.dims != dimsOf(array.shape().size))
  {
    writePlain(parent, name, array, isRow, progress);
    return;
  }
  const int components = array.shape().components;
  const auto headerOf = [&](int component)
  {
    return h5::filterValuesOf(
      zfp::StreamFormat::of(array.codedType(), { 1, 1, 1 }, array.coding(component).parameters));
  };
  bool isStandard = components <= kMaxJointComponents;
  for (int component = 0; component < components; ++component)
  {
    isStandard &= zfp::isBare(array, component) && headerOf(component) == headerOf(0);
  }
  if (isStandard)
  {
    writeStreams(parent, name, array, { 0, components }, isRow, progress);
    return;
  }

  const h5::Node group = parent.addGroup(name);
  group.setText("Encoding", kZfpEncoding.groupName);
  setType(group, array.shape().type);
  for (int component = 0; component < components; ++component)
  {
    const h5::Node part = group.addGroup(std::to_string(component));
    const auto patches = writeStreams(part, kUncorrected, array, { component, 1 }, isRow,
      partOf(progress, component, 1, components));
    if (const std::optional<zfp::ErrorGuarantee>& guarantee = array.coding(component).guarantee)
    {
      writeGuarantee(part, *guarantee, array.codedType());
      writeParts(part, kPatches, patches);
    }
  }
}

/// Returns the fill values among the known values of a group's components.
Fills guaranteedFillsIn(const h5::Node& group)
{
  Fills fills;
  for (const std::string& component : group.childNames())
  {
    const h5::Node part = group.child(component);
    const auto known = part.has("Known") ? part.get<double>("Known") : std::vector<double>();
    const auto common =
      std::min<Index>(zfp::TypedGuarantee<float>::kFirstFill, static_cast<Index>(known.size()));
    fills.insert(fills.end(), known.begin() + common, known.end());
  }
  return fills;
}

std::shared_ptr<const Source> readZfp(const h5::Node& node, const Index3& size, const Box& box)
{
  const Box joinable = joinableAround(box, size);
  std::vector<Streams> streams;
  std::vector<zfp::Coding> codings;
  ScalarType type{};
  if (!node.isGroup())
  {
    const Streams& all = streams.emplace_back(h5::Dataset(node), size, joinable);
    codings.assign(all.chunked.shape.components, { all.format.parameters() });
    type = all.format.type;
  }
  const auto count = static_cast<Index>(node.isGroup() ? node.childNames().size() : 0);
  for (Index component = 0; component < count; ++component)
  {
    const h5::Node part = node.child(std::to_string(component));
    Streams& own = streams.emplace_back(h5::Dataset(part.child(kUncorrected)), size, joinable);
    zfp::Coding& coding = codings.emplace_back(zfp::Coding{ own.format.parameters() });
    type = typeOf(node);
    const bool hasGuarantee = part.hasChild(kPatches);
    const bool isCodedSo = own.format.type == zfp::codedTypeOf(type, !hasGuarantee);
    if (!isCodedSo || (hasGuarantee && coding.parameters.isReversible) ||
      own.chunked.shape.components != 1 || own.format.type != streams.front().format.type ||
      own.chunked.grid.side != streams.front().chunked.grid.side)
    {
      part.refuse("does not match its array");
    }
    if (hasGuarantee)
    {
      coding.guarantee = readGuarantee(part, type, own.format.type);
      own.patches =
        FileChunks::ofParts(h5::Dataset(part.child(kPatches)), own.chunked.chunkCount());
    }
  }
  if (streams.empty())
  {
    node.refuse("has no components");
  }

  const Shape shape{ type, size, static_cast<int>(codings.size()) };
  const ChunkGrid grid = streams.front().chunked.grid;
  const Index bytes = sumOf(streams, &Streams::bytes);
  const auto load = [shared = std::make_shared<std::vector<Streams>>(std::move(streams)), type,
                      codings](const Box& part)
  { return readBlocks(*shared, type, codings, part); };
  return partOf(
    std::make_shared<FileZfpArray>(shape, grid, joinable, bytes, load), joinable.origin, box);
}

} // namespace

const Encoding kZfpEncoding{ zfp::CompressedArray::kEncoding, "PatchedZFP", h5::kZfpFilter,
  writeZfp, readZfp, guaranteedFillsIn };

} // namespace vkern::vkh5
