#include "IO/Vkh5/Vkh5Array.h"

#include "Arrays/ArraySource.h"
#include "Arrays/MissingValues.h"
#include "Arrays/PlainArray.h"
#include "Arrays/PlainCopy.h"
#include "Arrays/Promise.h"
#include "Grid/Blanking.h"
#include "IO/Vkh5/Vkh5Encodings.h"
#include "IO/Vkh5/Vkh5Ranges.h"
#include "core/Error.h"
#include "core/Overlaps.h"

#include <vtkBitArray.h>
#include <vtkInformation.h>
#include <vtkInformationStringKey.h>
#include <vtkStringArray.h>
#include <vtkUnsignedCharArray.h>

#include <cmath>

namespace vkern::vkh5
{
namespace
{

constexpr int kMaxRangedComponents = 1000;

constexpr const char* kFillValues = "FillValues";
constexpr const char* kPromisedBound = "PromisedBound";
constexpr const char* kSettings = "Settings";

/// A small plain array is read at once, since stock filters are faster on plain memory.
bool isDeferred(const Shape& plain)
{
  return realProduct(plain.size) * static_cast<double>(plain.tupleBytes()) >= 0x1p20;
}

/// VTK needs ghost flags and masks plain in memory, so no filter has compressed them.
Packing packingOf(const std::string& link, const Shape& shape)
{
  return tellsBlanking(link) && shape.components == 1 ? Packing::Deflate : Packing::None;
}

std::string componentKey(int component)
{
  return "ComponentName" + std::to_string(component);
}

/// Each is followed by a zero byte.
h5::Node writeStrings(const h5::Node& parent, const std::string& link, vtkStringArray* array)
{
  std::vector<std::uint8_t> bytes;
  std::vector<Index> ends;
  for (vtkIdType index = 0; index < array->GetNumberOfValues(); ++index)
  {
    const std::string& text = array->GetValue(index);
    bytes.insert(bytes.end(), text.c_str(), text.c_str() + text.size() + 1);
    ends.push_back(static_cast<Index>(bytes.size()));
  }
  const h5::Node group = parent.addGroup(link);
  group.setText("Encoding", "Strings");
  writeRow(group, "Ends", ends.data(), static_cast<Index>(ends.size()));
  writeRow(group, "Bytes", bytes.data(), ends.back());
  return group;
}

vtkSmartPointer<vtkAbstractArray> readStrings(
  const h5::Node& group, const Index3& size, const Box& box, int components)
{
  if (product(size) > group.fileBytes() / components)
  {
    group.refuse("has more strings than the file holds");
  }
  const Index count = product(size) * components;
  const Buffer endsMemory = readRow(group.child("Ends"), ScalarType::Int64, count);
  const auto* ends = static_cast<const Index*>(endsMemory.get());
  if (ends[0] < 1 || std::adjacent_find(ends, ends + count, std::greater_equal<>()) != ends + count)
  {
    group.refuse("has strings out of order");
  }
  const Buffer bytes = readRow(group.child("Bytes"), ScalarType::UInt8, ends[count - 1]);
  vtkNew<vtkStringArray> strings;
  strings->SetNumberOfComponents(components);
  for (Index index = 0, first = 0; index < count; first = ends[index++])
  {
    strings->InsertNextValue(
      std::string(static_cast<const char*>(bytes.get()) + first, ends[index] - first - 1));
  }
  return plainCopiesOf({ { strings, size, box } }, Backend::Cpu, {}).front();
}

/// Adds to the fill values that the pieces of earlier ranks have.
void writeFillValues(const h5::Node& node, Fills fills)
{
  if (fills.empty())
  {
    return;
  }
  const Fills earlier = node.has(kFillValues) ? node.get<double>(kFillValues) : Fills();
  fills.insert(fills.begin(), earlier.begin(), earlier.end());
  node.remove(kFillValues);
  node.set(kFillValues, fillsInType(fills, ScalarType::Float64));
}

/// Without the attribute, these are the fill values that the array was compressed with.
Fills fillValuesIn(const h5::Node& array)
{
  Fills fills;
  const auto addForm = [&](const h5::Node& node)
  {
    Fills own = node.has(kFillValues) ? node.get<double>(kFillValues) : Fills();
    const Encoding* encoding = own.empty() ? encodingOfGroup(node) : nullptr;
    own = encoding ? encoding->fillsIn(node) : own;
    append(fills, own);
  };
  addForm(array);
  const bool isInPieces = array.has("Encoding") && array.text("Encoding") == "Pieces";
  for (const std::string& piece :
    fills.empty() && isInPieces ? array.childNames() : std::vector<std::string>())
  {
    addForm(array.child(piece));
  }
  return fills;
}

std::optional<Promise> promiseIn(const h5::Node& node)
{
  if (!node.has(kPromisedBound))
  {
    return std::nullopt;
  }
  Promise promise{ node.getOne<double>(kPromisedBound), node.text(kSettings) };
  if (std::isnan(promise.bound) || promise.bound < 0)
  {
    node.refuse("has a bound that is no error");
  }
  return promise;
}

/// The whole has the largest bound of the ranks' pieces, and settings only if all have the same.
void writePromise(const h5::Node& node, const std::optional<Promise>& own, bool isFirst)
{
  const std::optional<Promise> earlier = isFirst ? own : promiseIn(node);
  if (!own && !earlier)
  {
    return;
  }
  const Promise first = earlier.value_or(Promise());
  const Promise second = own.value_or(Promise());
  node.remove(kPromisedBound);
  node.remove(kSettings);
  node.setOne(kPromisedBound, std::max(first.bound, second.bound));
  node.setText(kSettings, first.settings == second.settings ? first.settings : "");
}

/// Adds a rank's piece to an array, which is one dataset if `isJoint`, and else a group of pieces.
h5::Node writeSubExtent(const h5::Node& parent, const std::string& link,
  const std::shared_ptr<const Source>& source, const SubExtent& subExtent, bool isJoint, bool isRow,
  const Progress& progress, Packing packing)
{
  if (!isJoint)
  {
    const Piece all{ source, { {}, source->shape().size }, subExtent.origin };
    writePiece(parent.addGroup(link), all.intersection(subExtent.used), isRow, progress, packing);
    return parent.child(link);
  }
  const EncodedSource& whole = *asEncoded(piecesOf(source).front().values.get());
  const PartWriter& parts = *partWriterOf(whole);
  if (parent.hasChild(link) && !parts.agreesWith(h5::Dataset(parent.child(link)), whole))
  {
    throw InputError("the ranks' pieces of '" + link +
      "' were not compressed together. Apply ZFP Compress to the grid that they form");
  }
  parts.add(parent, link, whole, subExtent.used, Extent::Whole, isRow, progress);
  return parent.child(link);
}

h5::Node writeNumbers(const h5::Node& parent, const std::string& link, vtkDataArray* array,
  const Index3& size, bool isRow, const Progress& progress,
  const std::optional<SubExtent>& subExtent)
{
  if (array->GetDataType() == VTK_BIT)
  {
    vtkNew<vtkUnsignedCharArray> bytes;
    bytes->DeepCopy(array);
    return writeNumbers(parent, link, bytes, size, isRow, progress, subExtent);
  }
  auto [source, measured, isCurrent] = currentBackingOf(array, size);
  source = source ? source : sourceOf(array, size);
  const bool isFirst = !parent.hasChild(link);
  const bool isJoint =
    subExtent && array->GetName() && subExtent->jointArrays.count(array->GetName()) > 0;
  const Packing packing = packingOf(link, source->shape());
  const h5::Node node = subExtent
    ? writeSubExtent(parent, link, source, *subExtent, isJoint, isRow, progress, packing)
    : writeValues(parent, link, *source, isRow, progress, packing);
  writePromise(node, hasEncodedPart(*source) ? promiseOf(array, size) : std::nullopt, isFirst);

  // An array that will stay in the file needs ranges. The whole has them if all its pieces have.
  const Shape whole = source->shape().withSize(subExtent ? subExtent->wholeSize : size);
  const bool mayHaveRanges =
    whole.components <= kMaxRangedComponents && (isFirst || node.has(kRanges));
  if (const EncodedSource* encoded = asEncoded(source.get());
    mayHaveRanges && measured.components.empty() && (hasEncodedPart(*source) || isDeferred(whole)))
  {
    measured = encoded ? encoded->measure() : rangesOf(*source);
  }
  const ValueRanges earlier = rangesIn(node, whole.components);
  node.remove(kRanges);
  if (mayHaveRanges && !measured.components.empty())
  {
    measured.include(earlier);
    writeRanges(node, measured);
  }
  return node;
}

vtkSmartPointer<vtkDataArray> readNumbers(const h5::Node& node, int vtkType, const Index3& size,
  const Box& box, const Reading& reading, const std::function<void(vtkAbstractArray*)>& label)
{
  const std::shared_ptr<const Source> values = readValues(node, size, box);
  const Shape& shape = values->shape();
  const bool isEncoded = hasEncodedPart(*values);
  const auto empty = vtk::TakeSmartPointer(
    vtkDataArray::CreateDataArray(vtkType == VTK_BIT ? VTK_UNSIGNED_CHAR : vtkType));
  if (scalarTypeOfVtk(empty->GetDataType()) != shape.type ||
    shape.components != node.getOne<int>("Components") || (vtkType == VTK_BIT && isEncoded))
  {
    node.refuse("has values of another type than it says");
  }
  label(empty);
  ValueRanges measured = box.size == size ? rangesIn(node, shape.components) : ValueRanges();
  if (!isEncoded &&
    (!reading.mayDeferPlain || vtkType == VTK_BIT || !isDeferred(shape.withSize(size))))
  {
    Buffer plain = expanded(*values, reading.progress);
    measured = measured.components.empty() ? rangesOf(PlainSource(interleaved(plain.get(), shape)))
                                           : measured;
    return newPlainArray(empty, shape, std::move(plain), std::move(measured));
  }

  // The boxes of a sparse array need its own ranges. Other arrays measure theirs when asked.
  if (const EncodedSource* encoded = asEncoded(values.get()); measured.components.empty())
  {
    measured = encoded && encoded->encoding() == kSparseEncoding.sourceName ? encoded->measure()
      : reading.isPieceOfWhole ? rangesIn(node, shape.components)
                               : ValueRanges();
  }
  const vtkSmartPointer<vtkDataArray> array =
    newOnDemandArray(values, std::move(measured), empty, reading.backend);
  if (const std::optional<Promise> promise = promiseIn(node))
  {
    setPromise(array, *promise);
  }
  return array;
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

bool isPartOfWhole(vtkAbstractArray* array, const Box& all, const Index3& wholeSize)
{
  const auto source = holdsNumbers(array) && !all.isEmpty()
    ? currentBackingOf(vtkDataArray::SafeDownCast(array), all.size).source
    : nullptr;
  const std::vector<Piece> parts = source ? piecesOf(source) : std::vector<Piece>();
  return parts.size() == 1 && partWriterOf(*parts.front().values) &&
    parts.front().values->shape().size == wholeSize && parts.front().box == all;
}

void writeArray(const h5::Node& parent, const std::string& link, vtkAbstractArray* array,
  const Index3& size, bool isRow, const Progress& progress,
  const std::optional<SubExtent>& subExtent)
{
  auto* strings = vtkStringArray::SafeDownCast(array);
  auto* numbers = vtkDataArray::SafeDownCast(array);
  if (!numbers && (!strings || subExtent))
  {
    throw InputError("the array '" + link + "' is a " + array->GetClassName() +
      ", which the format cannot hold" + (strings ? " in pieces" : "") +
      ". Leave it out with Pass Arrays");
  }
  const h5::Node node = product(size) == 0 ? parent.addGroup(link)
    : strings                              ? writeStrings(parent, link, strings)
              : writeNumbers(parent, link, numbers, size, isRow, progress, subExtent);
  node.setOne("VtkType", array->GetDataType());
  node.setOne("Tuples", product(subExtent ? subExtent->wholeSize : size));
  node.setOne("Components", array->GetNumberOfComponents());
  writeFillValues(node, fillValuesOf(array));
  if (array->GetName())
  {
    node.setText("Name", array->GetName());
  }
  for (int component = 0; component < array->GetNumberOfComponents(); ++component)
  {
    if (const char* name = array->GetComponentName(component))
    {
      node.setText(componentKey(component).c_str(), name);
    }
  }
  if (const char* units = array->HasInformation()
      ? array->GetInformation()->Get(vtkDataArray::UNITS_LABEL())
      : nullptr)
  {
    node.setText("Units", units);
  }
}

std::string nameOfArray(const h5::Node& node)
{
  return node.has("Name") ? node.text("Name") : "";
}

Index tupleCountOf(const h5::Node& node)
{
  return node.getOne<Index>("Tuples");
}

vtkSmartPointer<vtkAbstractArray> readArray(
  const h5::Node& node, const Index3& size, const Box& box, const Reading& reading)
{
  const int vtkType = node.getOne<int>("VtkType");
  const int components = node.getOne<int>("Components");
  const bool isKnown = (vtkType >= VTK_BIT && vtkType <= VTK_STRING) ||
    (vtkType >= VTK_SIGNED_CHAR && vtkType <= VTK_UNSIGNED_LONG_LONG);
  if (!isKnown || components < 1 || components > node.fileBytes() || size[0] < 0 ||
    tupleCountOf(node) != product(size))
  {
    node.refuse("has an unknown type, or not the size of its grid");
  }
  const auto label = [&](vtkAbstractArray* array)
  {
    array->SetName(node.has("Name") ? node.text("Name").c_str() : nullptr);
    for (int component = 0; component < components; ++component)
    {
      if (node.has(componentKey(component).c_str()))
      {
        array->SetComponentName(component, node.text(componentKey(component).c_str()).c_str());
      }
    }
    setFillValues(array, fillValuesIn(node));
    if (node.has("Units"))
    {
      array->GetInformation()->Set(vtkDataArray::UNITS_LABEL(), node.text("Units"));
    }
  };
  vtkSmartPointer<vtkAbstractArray> array;
  if (box.isEmpty())
  {
    array.TakeReference(vtkAbstractArray::CreateArray(vtkType));
    array->SetNumberOfComponents(components);
  }
  else if (vtkType == VTK_STRING)
  {
    array = readStrings(node, size, box, components);
  }
  else if (vtkType == VTK_BIT)
  {
    array = vtkSmartPointer<vtkBitArray>::New();
    array->DeepCopy(readNumbers(node, vtkType, size, box, reading, label));
  }
  else
  {
    return readNumbers(node, vtkType, size, box, reading, label);
  }
  label(array);
  return array;
}

} // namespace vkern::vkh5
