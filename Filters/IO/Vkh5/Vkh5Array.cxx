#include "IO/Vkh5/Vkh5Array.h"

#include "Arrays/ArraySource.h"
#include "Arrays/MissingValues.h"
#include "Arrays/PlainArray.h"
#include "Arrays/PlainCopy.h"
#include "Arrays/Promise.h"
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
  const bool isInPieces = encodingNameOf(array) == kPiecesEncoding;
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

std::string componentKey(int component)
{
  return "ComponentName" + std::to_string(component);
}

bool isDeferred(const Shape& plain)
{
  return realProduct(plain.size) * static_cast<double>(plain.tupleBytes()) >= 0x1p20;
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
