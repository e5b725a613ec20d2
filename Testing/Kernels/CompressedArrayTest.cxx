// Whole arrays through the pipeline, against serial libzfp and plain loops.
#include "zfp/storage/CompressedArray.h"

#include "Kernels/BackendTest.h"
#include "Support/Field.h"
#include "Support/LibZfp.h"
#include "Support/Mirror.h"
#include "core/Error.h"
#include "zfp/stream/StreamReading.h"

#include <cmath>
#include <cstring>

namespace vkern::testing
{
namespace
{

using zfp::Mode;

class CompressedArray : public BackendTest
{
protected:
  static zfp::CompressedPiece compress(const Field& field, double rate)
  {
    return testing::compress(field, { Mode::FixedRate, rate }, GetParam());
  }

  static Field expand(const Source& source) { return testing::expand(source, GetParam()); }

  void expectLibzfps(const Shape& shape, const zfp::Request& request)
  {
    SCOPED_TRACE(describe(shape, request.mode, request.parameter));
    const Field field = generate(shape, Pattern::Turbulent, random());
    const zfp::CompressedPiece result = testing::compress(field, request, GetParam());
    ASSERT_EQ(result.backend, GetParam());

    Index3 squeezed{ 1, 1, 1 };
    const auto* end = std::remove_copy(shape.size.begin(), shape.size.end(), squeezed.begin(), 1);
    const Setting setting{ isFloating(shape.type) ? request.mode : Mode::Lossless,
      request.parameter, std::max(1, static_cast<int>(end - squeezed.begin())) };
    const Field expected(shape);
    const Components from = interleaved(field.memory.get(), shape.withSize(squeezed));
    const Components to = interleaved(expected.memory.get(), shape.withSize(squeezed));
    for (int component = 0; component < shape.components; ++component)
    {
      const auto stream = reference.encode(from[component], setting);
      ASSERT_TRUE(zfpOf(result).stream(component) == stream);
      ASSERT_EQ(zfpOf(result).patchBytes(component), 0);
      reference.decode(stream, setting, to[component]);
    }
    ASSERT_TRUE(expand(*result.array).hasSameBits(expected));
  }

  zfp::Request randomRequest()
  {
    const zfp::Request requests[] = { { Mode::FixedRate, draw(10, 200) / 10.0 },
      { Mode::FixedAccuracy, std::pow(10, -draw(0, 4)) },
      { Mode::FixedPrecision, 1.0 * draw(1, 30) }, { Mode::Lossless } };
    return requests[draw(0, 3)];
  }

  LibZfp reference;
};

TEST_P(CompressedArray, MatchesLibzfpForEverySizeUpToNine)
{
  for (Index place = 0; place < product({ 9, 9, 9 }) && !HasFailure(); ++place)
  {
    const auto [x, y, z] = unflatten(place, { 9, 9, 9 });
    expectLibzfps({ kAllTypes[draw(0, 3)], { x + 1, y + 1, z + 1 }, draw(1, 3) }, randomRequest());
    expectLibzfps({ kAllTypes[draw(2, 3)], { x + 1, y + 1, z + 1 } }, randomRequest());
  }
}

TEST_P(CompressedArray, MatchesLibzfpAcrossTiles)
{
  // Cut into layers, rows and parts of rows.
  for (const Index3& size : { Index3{ 129, 130, 131 }, Index3{ 601, 602, 7 }, Index3{ 70001, 5, 6 },
         Index3{ 1, 1501, 1502 }, Index3{ 1, 2500001, 1 }, Index3{ 2, 3, 300001 } })
  {
    expectLibzfps({ ScalarType::Float32, size }, { Mode::FixedRate, 1.3 });
    expectLibzfps({ ScalarType::Float32, size }, { Mode::FixedAccuracy, 0.01 });
    expectLibzfps({ kAllTypes[draw(0, 3)], size }, randomRequest());
  }
  expectLibzfps({ ScalarType::Float64, { 67, 65, 66 }, 3 }, { Mode::FixedPrecision, 17 });
}

TEST_P(CompressedArray, GivesTheSameBytesForAnyThreadCount)
{
  for (const char* threads : { "1", "3", "40" })
  {
    setenv("VOLUMEKERNELS_THREADS", threads, 1);
    expectLibzfps({ ScalarType::Float32, { 150, 141, 170 } }, { Mode::FixedAccuracy, 0.1 });
  }
  unsetenv("VOLUMEKERNELS_THREADS");
}

TEST_P(CompressedArray, TakesSeparateComponentsWhereTheyLie)
{
  const Shape shape{ ScalarType::Float32, { 130, 99, 101 } };
  const Field first = generate(shape, Pattern::Smooth, 1);
  const Field second = generate(shape, Pattern::Noise, 2);
  const Mirror firstThere(space(), first.memory.get(), shape.bytes());
  const Mirror secondThere(space(), second.memory.get(), shape.bytes());
  for (const Components& array : { Components{ first.view(), second.view() },
         Components{ firstThere.of(first.view()), secondThere.of(second.view()) } })
  {
    const auto result = zfp::compress(
      { { std::make_shared<PlainSource>(array) } }, { Mode::FixedRate, 6 }, GetParam());
    EXPECT_TRUE(
      zfpOf(result[0]).stream(0) == reference.encode(first.view(), { Mode::FixedRate, 6, 3 }));
    EXPECT_TRUE(
      zfpOf(result[0]).stream(1) == reference.encode(second.view(), { Mode::FixedRate, 6, 3 }));
  }
}

TEST_P(CompressedArray, IsItselfASource)
{
  for (const ScalarType type : { ScalarType::Float32, ScalarType::Int16 })
  {
    const auto fine = testing::compress(
      generate({ type, { 131, 90, 120 } }, Pattern::Turbulent, 5), {}, GetParam());
    const zfp::Request coarse{ Mode::ErrorBound, 0.01, true, true };
    const auto direct = zfp::compress({ { fine.array } }, coarse, GetParam()).front();
    EXPECT_TRUE(expand(*direct.array)
        .hasSameBits(expand(*testing::compress(expand(*fine.array), coarse, GetParam()).array)));
  }
}

TEST_P(CompressedArray, ReadsAnyBox)
{
  for (int trial = 0; trial < 12; ++trial)
  {
    const Index3 sizes[] = { { 150, 70, 90 }, { 900, 1, 700 }, { 1, 1, 400000 } };
    const ScalarType type = trial % 4 == 3 ? ScalarType::UInt8 : ScalarType::Float32;
    const Field field =
      generate({ type, sizes[trial % 3], 1 + trial % 2 }, Pattern::Turbulent, trial);
    const auto array =
      testing::compress(field, trial < 6 ? zfp::Request{} : randomRequest(), GetParam()).array;
    const Field whole = expand(*array);
    for (int attempt = 0; attempt < 8; ++attempt)
    {
      Box box;
      for (int axis = 0; axis < 3; ++axis)
      {
        box.origin[axis] = draw(0, static_cast<int>(field.shape.size[axis]) - 1);
        box.size[axis] =
          draw(0, 3) ? draw(1, static_cast<int>(field.shape.size[axis] - box.origin[axis])) : 1;
      }
      const Field part(field.shape.withSize(box.size));
      const Field expected(part.shape);
      array->expand(box, part.components(), GetParam());
      copy(crop(whole.components(), box), expected.components());
      ASSERT_TRUE(part.hasSameBits(expected)) << trial;
    }
  }
}

TEST_P(CompressedArray, MeasuresEveryValue)
{
  const std::pair<ScalarType, double> cases[] = { { ScalarType::Float32, 1 },
    { ScalarType::Float32, 1e37 }, { ScalarType::Float64, 1 }, { ScalarType::Float64, 1e-250 },
    { ScalarType::Float64, 1e250 } };
  for (const auto& [type, scale] : cases)
  {
    const Field field = generate({ type, { 83, 75, 70 }, 3 }, Pattern::Turbulent, random());
    for (Index i = 0; i < field.count(); ++i)
    {
      field.set(i, scale * field.value(i));
    }
    const zfp::CompressedPiece result = compress(field, 5);
    const Field decoded = expand(*result.array);
    std::vector<ComponentComparison> expected(3);
    Interval ranges[3];
    Interval magnitude;
    for (Index i = 0; i < field.count(); i += 3)
    {
      double squares = 0;
      for (int component = 0; component < 3; ++component)
      {
        const double before = field.value(i + component);
        const double after = decoded.value(i + component);
        const double error = std::abs(after - before);
        expected[component].include(
          { { before, before }, error, static_cast<long double>(error) * error });
        ranges[component].include({ after, after });
        squares += after * after;
      }
      magnitude.include({ squares, squares });
    }
    const auto ends = [](const Interval& interval)
    { return std::pair(interval.lowest, interval.highest); };
    EXPECT_EQ(ends(result.comparison.ranges.squaredMagnitude.all), ends(magnitude));
    for (int component = 0; component < 3; ++component)
    {
      const ComponentComparison& measured = result.comparison.components[component];
      EXPECT_EQ(ends(measured.original), ends(expected[component].original));
      EXPECT_EQ(ends(result.comparison.ranges.components[component].all), ends(ranges[component]));
      EXPECT_EQ(measured.maxError, expected[component].maxError);
      EXPECT_NEAR(
        static_cast<double>(measured.squaredError / expected[component].squaredError), 1, 1e-12);
    }
  }
}

TEST_P(CompressedArray, TakesAnEmptyArray)
{
  const zfp::CompressedPiece result =
    testing::compress(Field({ ScalarType::Float32, { 0, 5, 5 } }), {}, GetParam());
  EXPECT_EQ(result.array->storedBytes(), 0);
  EXPECT_EQ(expand(*result.array).count(), 0);
}

TEST_P(CompressedArray, FindsTheBlocksOfAStreamFromManyStarts)
{
  for (int trial = 0; trial < 40; ++trial)
  {
    const Shape shape{ trial % 3 ? ScalarType::Float32 : ScalarType::Float64,
      { draw(2, 150), draw(2, 60), draw(2, 40) } };
    const Field field = generate(shape, static_cast<Pattern>(trial % kPatternCount), random());
    const zfp::Request request = randomRequest();
    SCOPED_TRACE(describe(shape, request.mode, request.parameter));
    const Setting setting{ request.mode, request.parameter, 3 };
    const auto stream = reference.encode(field.view(), setting);
    const Field expected(shape);
    reference.decode(stream, setting, expected.view());

    const auto format =
      zfp::StreamFormat::of(shape.type, shape.size, setting.parametersFor(shape.type));
    const auto readFirst = [&](std::size_t words)
    {
      const PaddedBytes bytes(static_cast<Index>(words * sizeof(zfp::StreamWord)));
      std::memcpy(bytes.data(), stream.data(), bytes.count());
      return zfp::readStream(bytes, 0, format, shape.size, 1);
    };
    const zfp::ReadStream found = readFirst(stream.size());
    ASSERT_EQ(ceilDiv(found.endBit, zfp::kStreamWordBits), static_cast<Index>(stream.size()));
    ASSERT_TRUE(expand(*found.array).hasSameBits(expected));
    EXPECT_THROW(readFirst(stream.size() - 1), InputError);
  }
}

VKERN_TEST_ON_BOTH_BACKENDS(CompressedArray);

} // namespace
} // namespace vkern::testing
