// Whole arrays through the pipeline, against serial libzfp and plain loops.
#include "zfp/CompressedArray.h"

#include "Kernels/BackendTest.h"
#include "Support/Field.h"
#include "Support/LibZfp.h"
#include "Support/Mirror.h"
#include "runtime/Error.h"

#include <cmath>

namespace vkern::testing
{
namespace
{

std::vector<zfp::StreamWord> wordsOf(const zfp::BitStream& stream)
{
  return { stream.words(), stream.words() + 8 * stream.bytes() / zfp::kStreamWordBits };
}

class CompressedArray : public BackendTest
{
protected:
  static zfp::Compression compress(const Field& field, double rate)
  {
    return zfp::compress(PlainSource(field.components()), rate, GetParam());
  }

  static Field expand(const Source& source)
  {
    Field field(source.shape());
    EXPECT_EQ(source.expand({ {}, field.shape.size }, field.components(), GetParam()), GetParam());
    return field;
  }

  void expectLibzfps(const Shape& shape, double rate)
  {
    SCOPED_TRACE(describe(shape, rate));
    const Field field = generate(shape, Pattern::Turbulent, random());
    const zfp::Compression result = compress(field, rate);
    ASSERT_EQ(result.backend, GetParam());

    Index3 squeezed{ 1, 1, 1 };
    const auto* end = std::remove_copy(shape.size.begin(), shape.size.end(), squeezed.begin(), 1);
    const int dims = std::max(1, static_cast<int>(end - squeezed.begin()));
    const Field expected(shape);
    const Components from = interleaved(field.memory.get(), shape.withSize(squeezed));
    const Components to = interleaved(expected.memory.get(), shape.withSize(squeezed));
    for (int component = 0; component < shape.components; ++component)
    {
      const auto stream = reference.encode(from[component], dims, rate);
      ASSERT_TRUE(wordsOf(result.array->stream(component)) == stream);
      reference.decode(stream.data(), static_cast<Index>(stream.size()), dims, rate, to[component]);
    }
    ASSERT_TRUE(expand(*result.array).hasSameBits(expected));
  }

  LibZfp reference;
};

TEST_P(CompressedArray, MatchesLibzfpForEverySizeUpToNine)
{
  for (Index place = 0; place < product({ 9, 9, 9 }) && !HasFailure(); ++place)
  {
    const auto [x, y, z] = unflatten(place, { 9, 9, 9 });
    expectLibzfps(
      { kAllTypes[draw(0, 3)], { x + 1, y + 1, z + 1 }, draw(1, 3) }, draw(10, 200) / 10.0);
  }
}

TEST_P(CompressedArray, MatchesLibzfpAcrossTiles)
{
  // Cut into layers, rows and parts of rows, on either back end.
  for (const Index3& size : { Index3{ 129, 130, 131 }, Index3{ 601, 602, 7 }, Index3{ 70001, 5, 6 },
         Index3{ 1, 1501, 1502 }, Index3{ 1, 2500001, 1 }, Index3{ 2, 3, 300001 } })
  {
    expectLibzfps({ ScalarType::Float32, size }, 1.3);
    expectLibzfps({ kAllTypes[draw(0, 3)], size }, 8);
  }
  expectLibzfps({ ScalarType::Float64, { 67, 65, 66 }, 3 }, 5.7);
}

TEST_P(CompressedArray, GivesTheSameBytesForAnyThreadCount)
{
  for (const char* threads : { "1", "3", "40" })
  {
    setenv("VOLUMEKERNELS_THREADS", threads, 1);
    expectLibzfps({ ScalarType::Float32, { 150, 141, 170 } }, 0.7);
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
    const zfp::Compression result = zfp::compress(PlainSource(array), 6, GetParam());
    EXPECT_TRUE(wordsOf(result.array->stream(0)) == reference.encode(first.view(), 3, 6));
    EXPECT_TRUE(wordsOf(result.array->stream(1)) == reference.encode(second.view(), 3, 6));
  }
}

TEST_P(CompressedArray, IsItselfASource)
{
  const auto fine =
    compress(generate({ ScalarType::Float32, { 131, 90, 120 } }, Pattern::Turbulent, 5), 11.1);
  const auto coarse = zfp::compress(*fine.array, 3, GetParam());
  EXPECT_TRUE(
    wordsOf(coarse.array->stream(0)) == reference.encode(expand(*fine.array).view(), 3, 3));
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
    const zfp::Compression result = compress(field, 5);
    const Field decoded = expand(*result.array);
    std::vector<ComponentComparison> expected(3);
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
          { { before, before }, { after, after }, error, static_cast<long double>(error) * error });
        squares += after * after;
      }
      magnitude.include({ squares, squares });
    }
    const auto ends = [](const Interval& interval)
    { return std::pair(interval.lowest, interval.highest); };
    EXPECT_EQ(ends(result.comparison.squaredMagnitude), ends(magnitude));
    for (int component = 0; component < 3; ++component)
    {
      const ComponentComparison& measured = result.comparison.components[component];
      EXPECT_EQ(ends(measured.original), ends(expected[component].original));
      EXPECT_EQ(ends(measured.decoded), ends(expected[component].decoded));
      EXPECT_EQ(measured.maxError, expected[component].maxError);
      EXPECT_NEAR(
        static_cast<double>(measured.squaredError / expected[component].squaredError), 1, 1e-12);
    }
  }
}

TEST_P(CompressedArray, DeclinesNanAndInfinity)
{
  for (const ScalarType type : { ScalarType::Float32, ScalarType::Float64 })
  {
    for (const double special : { std::nan(""), HUGE_VAL, -HUGE_VAL })
    {
      const Field field = generate({ type, { 61, 62, 63 }, 2 }, Pattern::Smooth, 6);
      field.set(draw(0, 1) ? field.count() - 1 : draw(0, 400000), special);
      EXPECT_EQ(compress(field, 8).array, nullptr) << special;
    }
  }
}

TEST_P(CompressedArray, TakesAnEmptyArray)
{
  const zfp::Compression result = compress(Field({ ScalarType::Float32, { 0, 5, 5 } }), 8);
  EXPECT_EQ(result.array->storedBytes(), 0);
  EXPECT_EQ(expand(*result.array).count(), 0);
}

VKERN_TEST_ON_BOTH_BACKENDS(CompressedArray);

} // namespace
} // namespace vkern::testing
