#include "IO/Vkh5/Vkh5ArrayWriting.h"

#include "Arrays/ArraySource.h"
#include "Arrays/MissingValues.h"
#include "Arrays/Promise.h"
#include "Grid/Blanking.h"
#include "IO/Vkh5/Vkh5Array.h"
#include "IO/Vkh5/Vkh5Ranges.h"
#include "IO/Vkh5/Vkh5Values.h"
#include "encoding/EncodedSource.h"
#include "measure/Fingerprint.h"

#include <vtkInformation.h>
#include <vtkInformationStringKey.h>
#include <vtkStringArray.h>
#include <vtkUnsignedCharArray.h>

#include <atomic>

namespace vkern::vkh5
{
namespace
{

constexpr int kMaxRangedComponents = 1000;

/// VTK needs ghost flags and masks plain in memory, so no filter has compressed them.
Packing packingOf(const std::string& link, const Shape& shape)
{
  return tellsBlanking(link) && shape.components == 1 ? Packing::Deflate : Packing::None;
}

std::uint64_t fingerprintOf(const Bytes& bytes)
{
  return vkern::fingerprintOf(bytes.data(), static_cast<Index>(bytes.size()), Space::Host);
}

/// The result does not depend on how the array is split. Collective.
std::uint64_t fingerprintOf(
  const std::vector<Piece>& pieces, const Shape& shape, const Ranks& ranks)
{
  std::atomic<std::uint64_t> sum{ 0 };
  for (const Piece& piece : disjoint(pieces))
  {
    const Tiling tiles =
      tilesFor(Backend::Cpu, shape.withSize(piece.box.size), piece.values->grain());
    forEachTile(Backend::Cpu, piece.values->rank() == kHere ? tiles.count() : 0, {},
      [&](Index tile, Stage& stage)
      {
        const Box box = tiles[tile].movedBy(piece.box.origin);
        const PaddedBytes values(shape.withSize(box.size).bytes());
        piece.values->readInto(box, stage, interleaved(values.data(), shape.withSize(box.size)));
        stage.finish();
        std::uint64_t own = 0;
        const std::uint8_t* next = values.data();
        for (Index row = 0; row < box.size[1] * box.size[2]; ++row)
        {
          const Index3 start = plus({ 0, row % box.size[1], row / box.size[1] }, box.origin);
          const Index first = flatten(plus(start, piece.origin), shape.size) * shape.components;
          for (Index place = 0; place < box.size[0] * shape.components; ++place)
          {
            std::uint64_t word = 0;
            std::memcpy(&word, std::exchange(next, next + sizeOf(shape.type)), sizeOf(shape.type));
            own += markOf(word, first + place);
          }
        }
        sum += own;
      });
  }
  return sumOf(ranks.allGather(sum.load()), [](std::uint64_t ofRank) { return ofRank; });
}

/// What the other ranks learn of a piece.
struct Summary
{
  auto fields()
  {
    return std::tie(rank, shape, used, fills, hasPromise, promise.bound, promise.settings,
      ranges.components, ranges.squaredMagnitude);
  }

  int rank = 0;
  Shape shape{};
  Box used{};
  Fills fills{};
  bool hasPromise = false;
  Promise promise{};
  ValueRanges ranges{};
};

/// Returns the piece's values, which keep their array alive.
Piece valuesOf(const ArrayPiece& piece, const ArrayInPieces& whole, Summary& summary)
{
  vtkSmartPointer<vtkDataArray> array = vtkDataArray::SafeDownCast(piece.array);
  if (array->GetDataType() == VTK_BIT)
  {
    array = vtkSmartPointer<vtkUnsignedCharArray>::New();
    array->DeepCopy(piece.array);
  }
  auto [source, measured, isCurrent] = currentBackingOf(array, piece.all.size);
  if (!source)
  {
    const auto kept = std::make_shared<std::pair<decltype(array), decltype(source)>>(
      array, sourceOf(array, piece.all.size));
    source = { kept, kept->second.get() };
  }
  const bool isEncoded = hasEncodedPart(*source);
  const Shape shape = source->shape().withSize(whole.size);
  const auto promise = isEncoded ? promiseOf(array, piece.all.size) : std::nullopt;

  // An array that will stay in the file needs ranges.
  if (const EncodedSource* encoded = asEncoded(source.get());
    shape.components <= kMaxRangedComponents && measured.components.empty() &&
    (isEncoded || isDeferred(shape)))
  {
    measured = encoded ? encoded->measure() : rangesOf(*source);
  }
  summary = { whole.ranks.rank(), shape, piece.used, fillValuesOf(piece.array), promise.has_value(),
    promise ? Promise{ promise->bound, promise->settings } : Promise(), measured };
  return Piece{ source, { {}, piece.all.size }, piece.all.origin }.intersection(piece.used);
}

/// The whole has all fill values and the largest bound of its pieces. It has settings only if all
/// have the same, and ranges only if all have some.
void describe(Object& node, const std::vector<Summary>& pieces)
{
  const Summary& first = pieces.front();
  Promise promise = first.promise;
  ValueRanges ranges = first.ranges;
  for (const Summary& piece : pieces)
  {
    promise = { std::max(promise.bound, piece.promise.bound),
      promise.settings == piece.promise.settings ? promise.settings : "" };
    ranges.include(piece.ranges);
  }
  if (anyOf(pieces, &Summary::hasPromise))
  {
    node.set(kPromisedBound, promise.bound);
    node.set(kSettings, promise.settings);
  }
  if (first.shape.components <= kMaxRangedComponents &&
    !anyOf(pieces, [](const Summary& piece) { return piece.ranges.components.empty(); }))
  {
    writeRanges(node, ranges);
  }
  if (const Fills fills = flatMapped(pieces, &Summary::fills); !fills.empty())
  {
    node.set(kFillValues, fillsInType(fills, ScalarType::Float64));
  }
}

Object writeNumbers(const ArrayInPieces& array, Plan& plan, std::uint64_t* fingerprint)
{
  std::vector<Summary> summaries(array.own.size());
  const std::vector<Piece> own = generated(array.own.size(),
    [&](std::size_t index) { return valuesOf(array.own[index], array, summaries[index]); });
  summaries = array.ranks.allGatherV(summaries);
  const Shape& shape = summaries.front().shape;
  const auto isUnlike = [&](const Summary& other)
  { return other.shape.type != shape.type || other.shape.components != shape.components; };
  if (anyOf(summaries, isUnlike))
  {
    throw InputError("the pieces of '" + array.link + "' do not have the same type");
  }
  const std::vector<Piece> pieces = mapped(summaries,
    [&, next = own.begin()](const Summary& summary) mutable
    {
      return summary.rank == array.ranks.rank()
        ? *next++
        : Piece{ std::make_shared<RemoteSource>(shape, summary.rank), summary.used };
    });
  if (fingerprint)
  {
    *fingerprint = fingerprintOf(pieces, shape, array.ranks);
  }
  const Packing packing = packingOf(array.link, shape);
  const bool isAlone =
    !array.ranks.areSeveral() && own.size() == 1 && own.front().values->shape().size == shape.size;
  Object node = isAlone ? writeValues(own.front().values, plan, packing)
                        : writeValues(pieces, shape, array.ranks, plan, packing);
  if (!node.isDataset())
  {
    node.chunked = { shape, {} };
  }
  describe(node, summaries);
  return node;
}

/// Each string is followed by a zero byte.
Object writeStrings(vtkStringArray* array, Plan& plan, std::uint64_t& fingerprint)
{
  Bytes bytes;
  std::vector<Index> ends;
  for (vtkIdType index = 0; index < array->GetNumberOfValues(); ++index)
  {
    const std::string& text = array->GetValue(index);
    bytes.insert(bytes.end(), text.c_str(), text.c_str() + text.size() + 1);
    ends.push_back(static_cast<Index>(bytes.size()));
  }
  fingerprint = fingerprintOf(bytes) ^ ~fingerprintOf(h5::Attribute::of("", ends).bytes);
  Object group;
  group.set(kEncodingKey, "Strings");
  group.add("Ends", writeRow(std::move(ends), plan));
  group.add("Bytes", writeRow(std::move(bytes), plan));
  return group;
}

void label(Object& node, vtkAbstractArray* array, const Index3& size)
{
  node.set("VtkType", array->GetDataType());
  node.set("Tuples", product(size));
  node.set("Components", array->GetNumberOfComponents());
  if (array->GetName())
  {
    node.set("Name", array->GetName());
  }
  for (int component = 0; component < array->GetNumberOfComponents(); ++component)
  {
    if (const char* name = array->GetComponentName(component))
    {
      node.set(componentKey(component).c_str(), name);
    }
  }
  if (const char* units = array->HasInformation()
      ? array->GetInformation()->Get(vtkDataArray::UNITS_LABEL())
      : nullptr)
  {
    node.set("Units", units);
  }
}

} // namespace

std::string linkNameOf(const std::string& name)
{
  std::string link;
  for (const char letter : name)
  {
    link += letter == '/'             ? "%2F"
      : letter == '%'                 ? "%25"
      : letter == '.' && link.empty() ? "%2E"
                                      : std::string(1, letter);
  }
  return link;
}

Object writeArray(const ArrayInPieces& array, Plan& plan, bool needsFingerprint)
{
  vtkAbstractArray* model = array.own.empty() ? nullptr : array.own.front().array.Get();
  auto* strings = vtkStringArray::SafeDownCast(model);
  if (model && !vtkDataArray::SafeDownCast(model) &&
    (!strings || array.ranks.areSeveral() || array.own.size() > 1 ||
      array.own.front().all.size != array.size))
  {
    throw InputError("the array '" + array.link + "' is a " + model->GetClassName() +
      ", which the format cannot hold" + (strings ? " in pieces" : "") +
      ". Leave it out with Pass Arrays");
  }
  std::uint64_t fingerprint = 0;
  Object node = product(array.size) == 0 ? Object()
    : strings                            ? writeStrings(strings, plan, fingerprint)
              : writeNumbers(array, plan, needsFingerprint ? &fingerprint : nullptr);
  if (model)
  {
    label(node, model, array.size);
  }
  if (needsFingerprint)
  {
    for (const h5::Attribute& attribute : node.attributes)
    {
      // Whether an array has ranges depends on what has been asked of it.
      fingerprint += attribute.name == kRanges
        ? 0
        : markOf(fingerprintOf(attribute.bytes), 0) * std::hash<std::string>()(attribute.name);
    }
    node.set(kFingerprint, markOf(fingerprint, array.size[0]) + markOf(0, array.size[1]));
  }
  return node;
}

} // namespace vkern::vkh5
