#include "Compression/ErrorField.h"

#include "Arrays/PlainArray.h"
#include "SparseData/SparseVolume.h"

#include <cmath>

namespace vkern
{
namespace
{

template <class T>
void subtractValues(const View& original, const View& decoded, const View& errors)
{
  using Error = std::conditional_t<std::is_same_v<T, float>, float, double>;
  using Exact = std::conditional_t<std::is_integral_v<T>, long double, double>;
  for (Index row = 0; row < errors.size[1] * errors.size[2]; ++row)
  {
    for (Index3 at{ 0, row % errors.size[1], row / errors.size[1] }; at[0] < errors.size[0];
      ++at[0])
    {
      const T before = *original.at<T>(at);
      *errors.at<Error>(at) = std::isfinite(before)
        ? static_cast<Error>(static_cast<Exact>(*decoded.at<T>(at)) - static_cast<Exact>(before))
        : 0;
    }
  }
}

void subtract(const Source& original, const Source& decoded, const Components& errors)
{
  const Tiling tiles =
    tilesFor(Backend::Cpu, original.shape(), std::max(original.grain(), decoded.grain()));
  forEachTile(Backend::Cpu, tiles.count(), {},
    [&](Index tile, Stage& stage)
    {
      const Components before = original.read(tiles[tile], stage);
      const Components after = decoded.read(tiles[tile], stage);
      for (std::size_t component = 0; component < errors.size(); ++component)
      {
        visit(original.shape().type,
          [&](auto zero)
          {
            subtractValues<decltype(zero)>(
              before[component], after[component], errors[component].crop(tiles[tile]));
          });
      }
    });
}

} // namespace

vtkSmartPointer<vtkDataArray> errorFieldOf(const std::shared_ptr<const Source>& original,
  const std::shared_ptr<const Source>& decoded, const std::string& name)
{
  Shape shape = original->shape();
  shape.type = shape.type == ScalarType::Float32 ? shape.type : ScalarType::Float64;
  if (auto errors = newCombinedArray(original, decoded, name, shape.type, subtract))
  {
    return errors;
  }
  Buffer memory = allocate(shape.bytes());
  subtract(*original, *decoded, interleaved(memory.get(), shape));
  return newPlainArray(newEmptyArray(vtkTypeOf(shape.type), name), shape, std::move(memory));
}

} // namespace vkern
