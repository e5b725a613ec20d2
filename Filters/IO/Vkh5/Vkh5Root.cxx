#include "IO/Vkh5/Vkh5Root.h"

#include <cstring>

namespace vkern::vkh5
{
namespace
{

constexpr int kVersion = 2; // Every earlier version is read too.
constexpr const char* kVersionKey = "VolumeKernelsVersion";
constexpr const char* kTruePrefix = "True";

template <class T>
std::vector<T> numbersIn(const Object& object, const char* name)
{
  const Bytes& bytes = object.attribute(name)->bytes;
  std::vector<T> numbers(bytes.size() / sizeof(T));
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  return numbers;
}

template <class T>
void show(Object& root, const char* name, const T& value)
{
  h5::Attribute own = *root.attribute(name);
  if (own.bytes != h5::Attribute::of(name, value).bytes)
  {
    own.name = kTruePrefix + own.name;
    root.set(own);
    root.set(name, value);
  }
}

/// The reader of ParaView 5.11 takes the indices of the extent for places in the datasets.
void startAtZero(Object& image)
{
  auto extent = numbersIn<int>(image, "WholeExtent");
  auto origin = numbersIn<double>(image, "Origin");
  const auto spacing = numbersIn<double>(image, "Spacing");
  const auto direction = numbersIn<double>(image, "Direction");
  for (std::size_t axis = 0; axis < 3; ++axis)
  {
    const int first = std::exchange(extent[2 * axis], 0);
    extent[2 * axis + 1] -= first;
    for (std::size_t row = 0; row < 3 && first != 0; ++row)
    {
      origin[row] += direction[3 * row + axis] * spacing[axis] * first;
    }
  }
  show(image, "WholeExtent", extent);
  show(image, "Origin", origin);
}

} // namespace

void describeRoot(Object& root, bool isSeries)
{
  const bool isImage = root.attribute("Spacing") != nullptr;
  if (isImage || !root.attribute("WholeExtent"))
  {
    show(root, "Type", isImage ? "ImageData" : kForeignType);
  }
  if (isImage && !isSeries)
  {
    startAtZero(root);
  }
  // These versions of VTKHDF brought images, time steps and the other grids.
  root.set("Version", isImage ? std::vector{ isSeries ? 2 : 1, 0 } : std::vector{ 2, 7 });
  root.set(kVersionKey, kVersion);
}

std::string trueKeyOf(const h5::Node& node, const std::string& key)
{
  return node.has((kTruePrefix + key).c_str()) ? kTruePrefix + key : key;
}

h5::Node rootOf(const h5::Node& file)
{
  if (!file.hasChild(kRoot) || !file.child(kRoot).has(kVersionKey))
  {
    throw InputError("it is an HDF5 file, but none that VolumeKernels wrote");
  }
  const h5::Node root = file.child(kRoot);
  if (const int version = root.getOne<int>(kVersionKey); version < 1 || version > kVersion)
  {
    throw InputError("it has version " + std::to_string(version) +
      " of the format, which needs a later VolumeKernels");
  }
  return root;
}

} // namespace vkern::vkh5
