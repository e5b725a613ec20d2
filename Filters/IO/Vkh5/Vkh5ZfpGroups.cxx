// Version 1 of the format has patched ZFP as a group, with a dataset and patches for each
// component.
#include "IO/Vkh5/Vkh5Values.h"
#include "IO/Vkh5/Vkh5Zfp.h"

#include <vtk_zlib.h>

#include <cstring>

namespace vkern::vkh5
{
namespace
{

constexpr const char* kPatches = "Patches";

/// A part has the deflated lengths and then the patches, or nothing if they are all empty.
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

ZfpChunks componentIn(const h5::Node& part, ScalarType type, const Index3& size, const Box& box)
{
  ZfpChunks own = zfpChunksOf(h5::Dataset(part.child("Uncorrected")), size, box);
  const Shape& coded = own.chunked.shape;
  const bool hasGuarantee = part.hasChild(kPatches);
  if (coded.type != zfp::codedTypeOf(type, !hasGuarantee) || coded.components != 1)
  {
    part.refuse("does not match its array");
  }
  std::optional<zfp::ErrorGuarantee> guarantee;
  std::optional<FileChunks> patches;
  if (hasGuarantee)
  {
    guarantee = readGuarantee(part, type, coded.type);
    patches = FileChunks::ofParts(h5::Dataset(part.child(kPatches)), own.chunked.chunkCount());
    own.bytes += patches->bytes();
  }
  own.read = [read = own.read, type, guarantee, patches](Index number)
  {
    zfp::PatchedChunk chunk = read(number);
    chunk.type = type;
    chunk.guarantee = guarantee;
    if (patches && chunk.format.parameters().isReversible)
    {
      patches->refuse("a lossless stream has patches");
    }
    if (patches)
    {
      chunk.blocks.patches = patches->parse(number, [&](const PaddedBytes& bytes)
        { return unpacked(bytes, chunk.blocks.stream.count(), chunk.format); });
    }
    return chunk;
  };
  return own;
}

} // namespace

ZfpChunks zfpChunksInGroup(const h5::Node& group, const Index3& size, const Box& box)
{
  const std::vector<ZfpChunks> components =
    generated(group.childNames().size(), [&](std::size_t number)
      { return componentIn(group.child(std::to_string(number)), typeOf(group), size, box); });
  const auto isUnlike = [&](const ZfpChunks& other)
  { return other.chunked.grid.side != components.front().chunked.grid.side; };
  if (components.empty() || anyOf(components, isUnlike))
  {
    group.refuse("has no components, or some with other chunks");
  }
  const auto count = static_cast<int>(components.size());
  return { { { typeOf(group), size, count }, components.front().chunked.grid, true },
    sumOf(components, &ZfpChunks::bytes),
    [components, count](Index number) { return components[number % count].read(number / count); } };
}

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

} // namespace vkern::vkh5
