#include "source/Conversion.h"

#include <algorithm>
#include <limits>

namespace vkern
{
namespace
{

template <class To, class From>
To convertValue(From value)
{
  if constexpr (std::is_integral_v<To> && std::is_integral_v<From>)
  {
    const std::uint64_t onTop = std::uint64_t{ static_cast<std::make_unsigned_t<From>>(value) }
      << (64 - 8 * sizeof(From));
    return static_cast<To>(onTop >> (64 - 8 * sizeof(To)));
  }
  if constexpr (std::is_integral_v<From> && sizeof(From) == 8)
  {
    // The type's largest value is a sentinel, so its neighbours must not round to the same double.
    constexpr From kLargest = std::numeric_limits<From>::max();
    return static_cast<To>(value == kLargest ? value : std::min<From>(value, kLargest - 2047));
  }
  return static_cast<To>(value);
}

template <class From, class To>
void convertView(const View& from, const View& to)
{
  forEachRow<From, To>(from, to,
    [](const From* in, Index inStride, To* out, Index outStride, Index count)
    {
      for (Index x = 0; x < count; ++x)
      {
        out[x * outStride] = convertValue<To>(in[x * inStride]);
      }
    });
}

template <class Scalar>
void blankOut(const View& flags, std::uint8_t bits, const View& values)
{
  forEachRow<std::uint8_t, Scalar>(flags, values,
    [bits](const std::uint8_t* in, Index inStride, Scalar* out, Index outStride, Index count)
    {
      for (Index x = 0; x < count; ++x)
      {
        out[x * outStride] =
          in[x * inStride] & bits ? std::numeric_limits<Scalar>::quiet_NaN() : out[x * outStride];
      }
    });
}

class ConvertedSource : public DerivedSource
{
public:
  ConvertedSource(const std::shared_ptr<const Source>& source, ScalarType type, Blanks blanks)
    : DerivedSource({ type, source->shape().size, source->shape().components }, source)
    , blanks_(blanks)
  {
  }

  void readInto(const Box& box, Stage& /*stage*/, const Components& destination) const override
  {
    Stage host(Backend::Cpu);
    convert(inner_->read(box, host), destination);
    for (std::size_t component = 0; blanks_.flags && component < destination.size(); ++component)
    {
      const View flags = blanks_.flagsOf(shape().size).front();
      visitFloating(shape().type, [&](auto zero)
        { blankOut<decltype(zero)>(flags.crop(box), blanks_.bits, destination[component]); });
    }
  }

private:
  Blanks blanks_;
};

} // namespace

void convert(const Components& from, const Components& to)
{
  if (from.front().type == to.front().type)
  {
    copy(from, to);
    return;
  }
  for (std::size_t component = 0; component < from.size(); ++component)
  {
    visit(from[component].type,
      [&](auto in)
      {
        visit(to[component].type, [&](auto out)
          { convertView<decltype(in), decltype(out)>(from[component], to[component]); });
      });
  }
}

std::shared_ptr<const Source> converted(
  std::shared_ptr<const Source> source, ScalarType type, Blanks blanks)
{
  if (source->shape().type == type && !blanks.flags)
  {
    return source;
  }
  return std::make_shared<ConvertedSource>(source, type, blanks);
}

} // namespace vkern
