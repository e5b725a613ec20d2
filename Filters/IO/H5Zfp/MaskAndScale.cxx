#include "IO/H5Zfp/MaskAndScale.h"

#include "Grid/FillValues.h"
#include "IO/H5Zfp/Attributes.h"
#include "core/Collections.h"
#include "core/Error.h"
#include "exec/TileLoop.h"

#include <atomic>
#include <cmath>

namespace vkern::h5zfp
{
namespace
{

constexpr Index kValuesPerTile = 1 << 16;

/// Throws InputError if the attribute is there, but is not one number.
Numbers oneNumberOf(hid_t dataset, const char* name)
{
  Numbers numbers = numbersOf(dataset, name);
  if (hasAttribute(dataset, name) &&
    (numbers.values.size() != 1 || !std::isfinite(numbers.values.front())))
  {
    throw InputError(std::string("its ") + name + " is not one finite number");
  }
  return numbers;
}

std::optional<double> firstOf(const Numbers& numbers)
{
  return numbers.values.empty() ? std::nullopt : std::optional(numbers.values.front());
}

ScalarType unsignedLike(ScalarType type)
{
  using Type = ScalarType;
  const Index bytes = sizeOf(type);
  return bytes == 1 ? Type::UInt8
    : bytes == 2    ? Type::UInt16
    : bytes == 4    ? Type::UInt32
                    : Type::UInt64;
}

/// Lossy compression changes a fill value too. Returns how far from it a value is still missing.
double marginOf(double fill, double zfpError)
{
  if (zfpError > 0 && std::abs(fill) >= kSmallestSentinel)
  {
    return std::abs(fill) / 2;
  }
  return zfpError <= std::abs(fill) / 1000 ? zfpError : 0; // A wider one might take in data.
}

} // namespace

MaskAndScale::MaskAndScale(hid_t dataset, ScalarType stored, double zfpError)
  : stored_(stored)
  , zfpError_(zfpError)
{
  if (!isFloating(stored) && textOf(dataset, "_Unsigned") == "true")
  {
    stored_ = unsignedLike(stored);
  }
  Fills fills = numbersOf(dataset, "_FillValue").values;
  append(fills, numbersOf(dataset, "missing_value").values);
  for (double& fill : fills)
  {
    // The attribute often has another type than the values.
    fill = stored == ScalarType::Float32 ? static_cast<float>(fill) : fill;
    fill +=
      stored_ != stored && fill < 0 ? std::ldexp(1.0, 8 * static_cast<int>(sizeOf(stored))) : 0;
  }
  addFills(fills_, fills);

  const Numbers scale = oneNumberOf(dataset, "scale_factor");
  const Numbers offset = oneNumberOf(dataset, "add_offset");
  scale_ = firstOf(scale);
  offset_ = firstOf(offset);
  const bool fitsFloat = stored == ScalarType::Float32 || sizeOf(stored) <= 2;
  if (scales())
  {
    const bool areFloats =
      scale.type == ScalarType::Float32 && (!offset_ || offset.type == ScalarType::Float32);
    unpacked_ = fitsFloat && areFloats ? ScalarType::Float32 : ScalarType::Float64;
  }
  else if (fills_.empty() || sizeOf(stored) == 8) // A double cannot hold every 64-bit integer.
  {
    unpacked_ = stored_;
  }
  else
  {
    unpacked_ = fitsFloat ? ScalarType::Float32 : ScalarType::Float64;
  }
}

/// Returns whether fill values were blurred. `from` and `to` may be the same memory.
template <class Stored, class Value>
bool MaskAndScale::unpack(const Stored* from, Value* to, Index count) const
{
  const auto scale = static_cast<Value>(scale_.value_or(1));
  const auto offset = static_cast<Value>(offset_.value_or(-0.0)); // which changes no number
  const std::vector<double> margins =
    mapped(fills_, [&](double fill) { return marginOf(fill, zfpError_); });
  bool isBlurred = false;
  for (Index place = 0; place < count; ++place)
  {
    const Stored number = from[place];
    bool isMissing = false;
    for (std::size_t which = 0; which < fills_.size(); ++which)
    {
      const double size = std::abs(fills_[which]);
      const double distance = std::abs(static_cast<double>(number) - fills_[which]);
      const bool isFill = distance <= margins[which];
      isMissing |= isFill;
      // A sentinel leaves the other values of its block no bits, whatever the tolerance.
      isBlurred |=
        isFill ? size >= kSmallestSentinel : margins[which] == 0 && distance < size / 100;
    }
    to[place] = isMissing ? std::numeric_limits<Value>::quiet_NaN()
                          : static_cast<Value>(number) * scale + offset;
  }
  return isBlurred && zfpError_ > 0;
}

Unpacked MaskAndScale::apply(Buffer stored, Index count) const
{
  if (!isFloating(unpacked_) || (fills_.empty() && !scales()))
  {
    return keep(std::move(stored));
  }
  const void* from = stored.get();
  Buffer values = unpacked_ == stored_ ? std::move(stored) : allocate(count * sizeOf(unpacked_));
  std::atomic<bool> isBlurred = false;
  forEachRange(Backend::Cpu, count, kValuesPerTile, {},
    [&](Index first, Index end, Stage& /*stage*/)
    {
      const auto unpackRange = [&](auto number, auto value)
      {
        return unpack(static_cast<const decltype(number)*>(from) + first,
          static_cast<decltype(value)*>(values.get()) + first, end - first);
      };
      if (visit(stored_,
            [&](auto number)
            {
              return visitFloating(
                unpacked_, [&](auto value) { return unpackRange(number, value); });
            }))
      {
        isBlurred = true;
      }
    });
  return { std::move(values), unpacked_, {}, isBlurred };
}

} // namespace vkern::h5zfp
