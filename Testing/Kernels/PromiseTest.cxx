// What each mode promises, checked value by value with plain loops.
#include "Kernels/BackendTest.h"
#include "core/Error.h"
#include "core/Overlaps.h"

#include <cmath>
#include <cstring>
#include <numeric>
#include <set>

namespace vkern::testing
{
namespace
{

using zfp::Mode;
using zfp::Request;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

bool hasSameBitsAt(const Field& first, const Field& second, Index i)
{
  const Index size = sizeOf(first.shape.type);
  return std::memcmp(static_cast<char*>(first.memory.get()) + i * size,
           static_cast<char*>(second.memory.get()) + i * size, size) == 0;
}

/// What is missing beside NaN and infinity.
struct Missing
{
  std::vector<double> fills = {};
  std::vector<std::uint8_t> blanks = {};

  bool isFill(double value) const
  {
    return std::find(fills.begin(), fills.end(), value) != fills.end();
  }

  bool covers(const Field& field, Index i) const
  {
    return !std::isfinite(field.value(i)) || isFill(field.value(i)) ||
      (!blanks.empty() && blanks[i / field.shape.components] == 2);
  }
};

/// Returns the largest magnitude of a value's component in its block of 4^3.
double largestInBlock(const Field& field, const Missing& missing, Index i)
{
  const auto& [type, size, components] = field.shape;
  const Box block =
    roundedOut({ unflatten(i / components, size), { 1, 1, 1 } }, 4).intersection({ {}, size });
  double largest = 0;
  for (Index place = 0; place < product(block.size); ++place)
  {
    const Index other =
      flatten(plus(block.origin, unflatten(place, block.size)), size) * components + i % components;
    largest = std::max(largest, missing.covers(field, other) ? 0 : std::abs(field.value(other)));
  }
  return largest;
}

void expectPromiseOf(const Request& request, const Field& field, const Field& decoded,
  const Missing& missing, int component)
{
  std::set<double> distinct;
  for (Index i = component; i < field.count(); i += field.shape.components)
  {
    if (!missing.covers(field, i))
    {
      distinct.insert(field.value(i));
    }
  }
  const bool isBounded = request.isBounded();
  const bool isRelative = request.mode == Mode::ErrorBound && request.isRelative;
  long double bound = request.mode == Mode::ErrorBound || request.mode == Mode::FixedAccuracy
    ? request.parameter
    : HUGE_VAL;
  if (isRelative)
  {
    bound *= distinct.size() > 3
      ? static_cast<long double>(*std::next(distinct.rbegin())) - *std::next(distinct.begin())
      : 0;
  }
  for (Index i = component; i < field.count(); i += field.shape.components)
  {
    const double before = field.value(i);
    const double after = decoded.value(i);
    if (missing.covers(field, i) || request.mode == Mode::Lossless ||
      (isBounded && (before == 0 || before == *distinct.begin() || before == *distinct.rbegin())))
    {
      ASSERT_TRUE(hasSameBitsAt(field, decoded, i)) << before << " became " << after << " at " << i;
      continue;
    }
    ASSERT_TRUE(std::isfinite(after) && !missing.isFill(after)) << before << " became " << after;
    ASSERT_LE(std::abs(static_cast<long double>(after) - before), bound) << before << " at " << i;
    if (request.mode == Mode::PointwiseBound || (isRelative && request.protectsSmallValues))
    {
      const bool hasBothSigns = *distinct.begin() < 0 && *distinct.rbegin() > 0;
      const long double size =
        isRelative && hasBothSigns ? largestInBlock(field, missing, i) : std::abs(before);
      ASSERT_LE(std::abs(static_cast<long double>(after) - before),
        std::max<long double>(
          size * (isRelative ? 100 : 1) * request.parameter, request.noiseFloor))
        << before << " at " << i;
    }
    ASSERT_TRUE(!isBounded || (after >= *distinct.begin() && after <= *distinct.rbegin())) << after;
  }
}

class Promise : public BackendTest
{
protected:
  /// Also expects what the CPU makes, and the same values when the CPU decodes.
  static zfp::CompressedPiece expectKept(
    const Field& field, const Request& request, const Missing& missing = {})
  {
    SCOPED_TRACE(describe(field.shape, request.mode, request.parameter));
    const Blanks blanks{ missing.blanks.empty() ? nullptr : missing.blanks.data(), 2 };
    zfp::CompressedPiece result = compress(field, request, GetParam(), blanks);
    const Field decoded = expand(*result.array, GetParam());
    for (int component = 0; component < field.shape.components; ++component)
    {
      expectPromiseOf(request, field, decoded, missing, component);
    }
    for (int component = 0; component < field.shape.components; ++component)
    {
      double maxError = 0;
      for (Index i = component; i < field.count(); i += field.shape.components)
      {
        // std::max() leaves NaN out.
        maxError = std::max(maxError, std::abs(decoded.value(i) - field.value(i)));
      }
      EXPECT_EQ(result.comparison.components[component].maxError, maxError);
    }
    if (GetParam() == Backend::Gpu)
    {
      const CompressedPiece onCpu = compress(field, request, Backend::Cpu, blanks);
      EXPECT_TRUE(codedBytesOf(onCpu) == codedBytesOf(result));
      EXPECT_EQ(onCpu.array->storedBytes(), result.array->storedBytes());
      EXPECT_TRUE(expand(*onCpu.array, Backend::Cpu).hasSameBits(decoded));
      EXPECT_TRUE(expand(*result.array, Backend::Cpu).hasSameBits(decoded));
    }
    return result;
  }

  Field randomField(ScalarType type)
  {
    Shape shape{ type, { 1, 1, 1 }, draw(1, 2) };
    const int dims = draw(1, 3);
    std::generate_n(shape.size.begin(), dims,
      [&]
      {
        return draw(1, dims == 1 ? 2000 : dims == 2 ? 70 : 24);
      });
    return generate(shape, static_cast<Pattern>(draw(0, kPatternCount - 1)), random());
  }

  /// Sets single values and long stretches.
  void sprinkle(const Field& field, double value)
  {
    for (int spot = draw(0, 8); spot > 0; --spot)
    {
      const Index first = draw(0, static_cast<int>(field.count()) - 1);
      const Index end = std::min<Index>(
        first + (draw(0, 1) ? 1 : draw(1, static_cast<int>(field.count() / 4 + 1))), field.count());
      for (Index i = first; i < end; ++i)
      {
        field.set(i, value);
      }
    }
  }

  Request randomRequest()
  {
    const double small = std::pow(10, -draw(0, 90) / 10.0);
    const Request requests[] = { {}, { Mode::ErrorBound, small },
      { Mode::ErrorBound, small, false }, { Mode::FixedAccuracy, small },
      { Mode::FixedRate, draw(5, 200) / 10.0 }, { Mode::FixedPrecision, 1.0 * draw(1, 40) },
      { Mode::Lossless }, { Mode::PointwiseBound, small / 2 } };
    Request request = requests[draw(0, 7)];
    request.protectsSmallValues = draw(0, 3) > 0;
    request.noiseFloor = draw(0, 3) > 0 ? 0 : std::pow(10, -draw(1, 6));
    return request;
  }

  std::vector<std::uint8_t> randomBlanks(const Field& field)
  {
    std::vector<std::uint8_t> flags(draw(0, 3) == 0 ? product(field.shape.size) : 0);
    std::generate(flags.begin(), flags.end(), [&] { return draw(0, 2); });
    return flags;
  }
};

TEST_P(Promise, HoldsForRandomFloatsWithMissingValues)
{
  for (int trial = 0; trial < 700 && !HasFailure(); ++trial)
  {
    const Field field = randomField(kAllTypes[draw(2, 3)]);
    for (const double special :
      { kNan, std::nan("0x7ffffffffffff"), HUGE_VAL, -HUGE_VAL, 0.0, -0.0, -9999.0, 0.5 })
    {
      if (draw(0, 2) == 0)
      {
        sprinkle(field, special);
      }
    }
    Request request = randomRequest();
    request.fills = draw(0, 1) ? std::vector<double>{ -9999, 0.5 } : std::vector<double>{};
    expectKept(field, request, { request.fills, randomBlanks(field) });
  }
}

TEST_P(Promise, HoldsAtEveryMagnitude)
{
  for (int trial = 0; trial < 300 && !HasFailure(); ++trial)
  {
    const bool isDouble = draw(0, 1);
    const Field field = randomField(kAllTypes[2 + isDouble]);
    const double highest =
      isDouble ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
    const double scales[] = { highest, isDouble ? 1e-320 : 1e-43, isDouble ? 0x1p-965 : 0x1p-100,
      1e10 };
    const double scale = scales[draw(0, 3)];
    for (Index i = 0; i < field.count(); ++i)
    {
      field.set(
        i, std::clamp(field.value(i), -1.0, 1.0) * (scale == 1e10 && i % 3 ? 1e-10 : scale));
    }
    Request request = randomRequest();
    request.findsSentinels = false;
    const bool isAbsolute = request.mode == Mode::FixedAccuracy || !request.isRelative;
    request.parameter =
      isAbsolute && draw(0, 1) ? std::max(request.parameter * scale, 5e-324) : request.parameter;
    expectKept(field, request);
  }
}

TEST_P(Promise, HoldsForEveryIntegerType)
{
  for (int trial = 0; trial < 400 && !HasFailure(); ++trial)
  {
    const Field field = randomField(static_cast<ScalarType>((4 + trial % 8) % 10));
    const bool isWide = sizeOf(field.shape.type) == 8;
    visit(field.shape.type,
      [&](auto zero)
      {
        using T = decltype(zero);
        T* values = static_cast<T*>(field.memory.get());
        for (Index i = 0; i < field.count(); ++i)
        {
          const bool isAtAnEnd = trial % 3 == 0 && draw(0, 4) == 0;
          const T end =
            draw(0, 1) ? std::numeric_limits<T>::max() : std::numeric_limits<T>::lowest();
          values[i] = isAtAnEnd        ? end
            : isWide && trial % 3 == 1 ? values[i] / static_cast<T>(100000)
                                       : values[i];
        }
      });
    Request request = randomRequest();
    EXPECT_TRUE(expand(*compress(field, request, GetParam()).array, GetParam()).hasSameBits(field));

    request.lossyIntegers = true;
    request.parameter = request.mode == Mode::FixedAccuracy || !request.isRelative
      ? draw(1, 40) / 4.0
      : request.parameter;
    request.fills = { 3 };
    const auto result = expectKept(field, request, { request.fills, randomBlanks(field) });
    if (request.mode == Mode::FixedRate && request.parameter >= 8 && field.shape.size[0] > 1 &&
      !isWide)
    {
      const double halfOfRange = std::ldexp(1, 8 * static_cast<int>(sizeOf(field.shape.type)) - 1);
      const Field decoded = expand(*result.array, GetParam());
      for (Index i = 0; i < field.count(); ++i)
      {
        ASSERT_LT(std::abs(decoded.value(i) - field.value(i)), halfOfRange) << "it wrapped around";
      }
    }
  }
}

TEST_P(Promise, UniformArraysAreExactAndTiny)
{
  for (const double value : { 0.0, -0.0, 2.7, kNan, HUGE_VAL, -1e34 })
  {
    for (const Index3& size : { Index3{ 1, 1, 1 }, Index3{ 64, 64, 64 } })
    {
      const Field field({ ScalarType::Float32, size });
      for (Index i = 0; i < field.count(); ++i)
      {
        field.set(i, value);
      }
      const auto array = expectKept(field, {}).array;
      EXPECT_LE(array->storedBytes(), std::max<Index>(field.shape.bytes() / 150, 64)) << value;
    }
  }
}

TEST_P(Promise, MissingValuesDoNotDisturbTheirNeighbours)
{
  const Field field = generate({ ScalarType::Float32, { 80, 60, 40 } }, Pattern::Smooth, 1);
  const double cleanError =
    compress(field, { Mode::FixedRate, 12 }, GetParam()).comparison.components[0].maxError;
  for (Index i = 0; i < field.count(); ++i)
  {
    field.set(i, field.value(i) > 0.3 ? -1e34 : field.value(i));
  }
  const auto result = expectKept(field, { Mode::FixedRate, 12 }, { { static_cast<float>(-1e34) } });
  EXPECT_LT(result.comparison.components[0].maxError, std::max(100 * cleanError, 1e-3));
  EXPECT_GT(result.comparison.components[0].original.lowest, -2);
  expectKept(field, {}, { { static_cast<float>(-1e34) } });
}

TEST_P(Promise, EachComponentHasItsOwnRangeAndAllShareTheSentinel)
{
  for (const int components : { 2, 3, 9, 17 })
  {
    const Field field = generate(
      { kAllTypes[draw(2, 3)], { 37, 21, 19 }, components }, Pattern::Turbulent, components);
    for (Index i = 0; i < field.count(); ++i)
    {
      const Index component = i % components;
      field.set(i,
        component == 1 && i % 7 == 0 ? 1e34F
                                     : std::ldexp(field.value(i), static_cast<int>(component)));
    }
    EXPECT_EQ(expectKept(field, {}, { { 1e34F } }).fills, Fills{ 1e34F });
  }
}

TEST_P(Promise, ErrorBoundIsSmallerThanFixedAccuracy)
{
  const Field field = generate({ ScalarType::Float32, { 100, 90, 80 } }, Pattern::Turbulent, 2);
  const auto bounded = expectKept(field, { Mode::ErrorBound, 5e-3, false }).array;
  const CompressedPiece accurate = expectKept(field, { Mode::FixedAccuracy, 5e-3 });
  EXPECT_LT(1.8 * static_cast<double>(bounded->storedBytes()),
    static_cast<double>(codedBytesOf(accurate).size()));
}

TEST_P(Promise, OutliersAreExactAndDoNotWidenTheBound)
{
  const std::vector<double> cases[] = { { -9999, -8888 }, { 1e9, 2e9, 3.5e9 }, { 1e30, 1e35, 0 },
    { -9999, -9998, -9997, -9996, 7777, 8888, 9999, 1e6 } };
  for (const std::vector<double>& outliers : cases)
  {
    for (const Index copies : { 1, 5000 })
    {
      const Field field = generate({ ScalarType::Float32, { 70, 50, 40 } }, Pattern::Smooth, 1);
      for (Index i = 0; i < field.count(); ++i)
      {
        field.set(i, 288 + 10 * field.value(i));
      }
      const double cleanBound = compress(field, {}, GetParam()).bound;
      const auto changed = static_cast<Index>(outliers.size()) * copies;
      for (Index i = 0; i < changed; ++i)
      {
        field.set(i, outliers[i / copies]);
      }
      const CompressedPiece result = expectKept(field, {});
      EXPECT_LE(result.bound, 1.01 * cleanBound);
      const Field decoded = expand(*result.array, GetParam());
      EXPECT_EQ(std::memcmp(decoded.memory.get(), field.memory.get(), 4 * changed), 0);
      EXPECT_LT(result.array->storedBytes(), field.shape.bytes() / 8);
    }
  }
}

TEST_P(Promise, ADensityOfTwelveDecadesKeepsOnePercentAndStaysSmall)
{
  const Field field = generate({ ScalarType::Float32, { 70, 66, 40 } }, Pattern::Turbulent, 5);
  const Interval range = rangesOf(PlainSource(field.components())).components[0].all;
  for (Index i = 0; i < field.count(); ++i)
  {
    field.set(
      i, std::pow(10, 12 * (field.value(i) - range.lowest) / (range.highest - range.lowest)));
  }
  EXPECT_LT(expectKept(field, {}).array->storedBytes(), field.shape.bytes() / 3);
}

TEST_P(Promise, WholeNumbersInFloatsAreExactUnlessIntegersAreLossy)
{
  for (const ScalarType type : { ScalarType::Float32, ScalarType::Float64 })
  {
    const Field field = generate({ type, { 90, 70, 30 } }, Pattern::Turbulent, 5);
    for (Index i = 0; i < field.count(); ++i)
    {
      field.set(i, i % 1000 == 7 ? kNan : std::floor(1e5 * field.value(i)));
    }
    Request request;
    EXPECT_TRUE(expand(*compress(field, request, GetParam()).array, GetParam()).hasSameBits(field));
    request.lossyIntegers = true;
    EXPECT_GT(expectKept(field, request).comparison.components[0].maxError, 1);
    request.lossyIntegers = false;
    field.set(field.count() / 2, 0.5);
    EXPECT_GT(expectKept(field, request).comparison.components[0].maxError, 1);
  }
}

TEST_P(Promise, ABoundBelowThePrecisionCostsNoMoreThanLossless)
{
  const Field field = generate({ ScalarType::Float32, { 40, 40, 40 } }, Pattern::Spiky, 3);
  const Index lossless = expectKept(field, { Mode::Lossless }).array->storedBytes();
  EXPECT_LE(expectKept(field, { Mode::ErrorBound, 1e-30, false }).array->storedBytes(), lossless);
  EXPECT_LT(lossless, 1.05 * static_cast<double>(field.shape.bytes()));
}

TEST_P(Promise, RefusesTooManyFillValues)
{
  Request request;
  request.fills.resize(23);
  std::iota(request.fills.begin(), request.fills.end(), 1);
  EXPECT_THROW(compress(generate({ ScalarType::Float32, { 4, 4, 4 } }, Pattern::Noise, 1), request,
                 GetParam()),
    InputError);
}

VKERN_TEST_ON_BOTH_BACKENDS(Promise);

} // namespace
} // namespace vkern::testing
