// The codec against serial libzfp.
#include "zfp/Codec.h"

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

using Stream = std::vector<zfp::StreamWord>;

Index bytesOf(const Stream& stream)
{
  return static_cast<Index>(stream.size() * sizeof(zfp::StreamWord));
}

/// `view`, which lies in `from`, at the same place in `to`.
View moved(View view, const Field& from, const Field& to)
{
  view.data = static_cast<char*>(to.memory.get()) +
    (static_cast<char*>(view.data) - static_cast<char*>(from.memory.get()));
  return view;
}

class Codec : public BackendTest
{
protected:
  static Stream encode(const Field& field, const View& view, const zfp::Parameters& parameters)
  {
    Stream stream(parameters.streamWords(view.size), 0xdeadbeefdeadbeef);
    const Mirror values(space(), field.memory.get(), field.shape.bytes());
    const Mirror words(space(), stream.data(), bytesOf(stream));
    zfp::encode(values.of(view), parameters, words.as<zfp::StreamWord>());
    words.fetch();
    return stream;
  }

  static void decode(
    Stream stream, const zfp::Parameters& parameters, const Field& field, const View& view)
  {
    const Mirror values(space(), field.memory.get(), field.shape.bytes());
    const Mirror words(space(), stream.data(), bytesOf(stream));
    zfp::decode(words.as<zfp::StreamWord>(), 0, parameters, values.of(view));
    values.fetch();
  }

  static Field roundTrip(const Field& field, int dims, double rate)
  {
    const auto parameters = zfp::Parameters::fixedRate(rate, field.shape.type, dims);
    Field decoded(field.shape);
    decode(encode(field, field.view(), parameters), parameters, decoded, decoded.view());
    return decoded;
  }

  /// Decodes over noise, so that a value left out or written beside the view shows.
  void expectLibzfpsValues(
    const Stream& stream, const Field& field, const View& view, int dims, double rate)
  {
    const Field ours = generate(field.shape, Pattern::Noise, 1);
    const Field theirs = generate(field.shape, Pattern::Noise, 1);
    decode(
      stream, zfp::Parameters::fixedRate(rate, view.type, dims), ours, moved(view, field, ours));
    reference.decode(
      stream.data(), static_cast<Index>(stream.size()), dims, rate, moved(view, field, theirs));
    ASSERT_TRUE(ours.hasSameBits(theirs)) << describe(shapeOf({ view }), rate);
  }

  void expectLibzfps(const Field& field, const View& view, int dims, double rate)
  {
    const Stream expected = reference.encode(view, dims, rate);
    ASSERT_EQ(encode(field, view, zfp::Parameters::fixedRate(rate, view.type, dims)), expected)
      << describe(shapeOf({ view }), rate);
    expectLibzfpsValues(expected, field, view, dims, rate);
  }

  Shape randomShape(int dims)
  {
    const int longest = dims == 1 ? 3000 : dims == 2 ? 90 : 30;
    Shape shape{ kAllTypes[draw(0, 3)], { 1, 1, 1 } };
    std::generate_n(shape.size.begin(), dims, [&] { return draw(1, longest); });
    return shape;
  }

  double randomRate()
  {
    const int kind = draw(0, 3);
    return kind == 0 ? 1 << draw(0, 7)
      : kind == 1    ? draw(1, 40)
                     : draw(25, kind == 2 ? 400 : 7000) / 100.0;
  }

  Field randomField(const Shape& shape)
  {
    return generate(shape, static_cast<Pattern>(draw(0, kPatternCount - 1)), random());
  }

  LibZfp reference;
};

TEST_P(Codec, MatchesLibzfpOnRandomInput)
{
  for (int trial = 0; trial < 1200 && !HasFailure(); ++trial)
  {
    const int dims = draw(1, 3);
    const Field field = randomField(randomShape(dims));
    expectLibzfps(field, field.view(), dims, randomRate());
  }
}

TEST_P(Codec, MatchesLibzfpOnStridedViews)
{
  for (int trial = 0; trial < 400 && !HasFailure(); ++trial)
  {
    const int dims = draw(1, 3);
    const Field field = randomField(randomShape(dims));
    View view = field.view();
    for (int axis = 0; axis < dims; ++axis)
    {
      const Index length = view.size[axis];
      const Index first = draw(0, static_cast<int>(length) / 3);
      const Index step = draw(0, 1) ? 1 : draw(2, 3);
      const bool backwards = draw(0, 3) == 0;
      Box part{ {}, view.size };
      part.origin[axis] = backwards ? length - 1 - first : first;
      part.size[axis] = ceilDiv(length - first, step);
      view = view.crop(part);
      view.stride[axis] *= backwards ? -step : step;
    }
    const int other = draw(0, dims - 1);
    std::swap(view.size[0], view.size[other]);
    std::swap(view.stride[0], view.stride[other]);
    expectLibzfps(field, view, dims, randomRate());
  }
}

TEST_P(Codec, MatchesLibzfpWhereverTheBudgetEnds)
{
  const Index3 sizes[] = { { 280, 1, 1 }, { 28, 24, 1 }, { 20, 8, 16 } };
  for (const ScalarType type : kAllTypes)
  {
    for (int dims = 1; dims <= 3; ++dims)
    {
      const Field noise = generate({ type, sizes[dims - 1] }, Pattern::Noise, dims);
      const Field turbulence = generate({ type, sizes[dims - 1] }, Pattern::Turbulent, dims);
      for (int bits = 1; bits <= 280 && !HasFailure(); ++bits)
      {
        const double rate = static_cast<double>(bits) / zfp::valuesPerBlock(dims);
        expectLibzfps(noise, noise.view(), dims, rate);
        expectLibzfps(turbulence, turbulence.view(), dims, rate);
      }
    }
  }
}

TEST_P(Codec, DecodesAnyBitsAsLibzfpDoes)
{
  for (int trial = 0; trial < 300 && !HasFailure(); ++trial)
  {
    const int dims = draw(1, 3);
    Shape shape = randomShape(dims);
    shape.type = kAllTypes[draw(0, 1)]; // libzfp overflows on the extreme exponents of floats
    const double rate = randomRate();
    Stream stream(zfp::Parameters::fixedRate(rate, shape.type, dims).streamWords(shape.size));
    const int density = draw(0, 3);
    for (zfp::StreamWord& word : stream)
    {
      word = density == 3 ? random() | random() << 1 : random();
      for (int thinning = 0; thinning < 2 * density % 6; ++thinning)
      {
        word &= random();
      }
    }
    const Field field(shape);
    expectLibzfpsValues(stream, field, field.view(), dims, rate);
  }
}

TEST_P(Codec, KeepsTinyAndHugeValues)
{
  const std::pair<ScalarType, std::vector<double>> cases[] = {
    { ScalarType::Float32, { 1e-42, 1e-38, 0x1p-99, std::numeric_limits<float>::max() } },
    { ScalarType::Float64, { 1e-320, 1e-308, 0x1p-963, std::numeric_limits<double>::max() } }
  };
  for (const auto& [type, magnitudes] : cases)
  {
    for (const double magnitude : magnitudes)
    {
      const Field field = generate({ type, { 16, 12, 8 } }, Pattern::Noise, 3);
      for (Index i = 0; i < field.count(); ++i)
      {
        field.set(i, std::clamp(2 * field.value(i), -1.0, 1.0) * magnitude);
      }
      const Field decoded = roundTrip(field, 3, 8 * static_cast<double>(sizeOf(type)));
      const Field rough = roundTrip(field, 3, 2);
      for (Index i = 0; i < field.count(); ++i)
      {
        ASSERT_NEAR(decoded.value(i), field.value(i), 0.002 * magnitude) << magnitude;
        ASSERT_TRUE(std::isfinite(rough.value(i))) << magnitude;
      }
    }
  }
}

TEST_P(Codec, MatchesLibzfpAcrossTheExponentRange)
{
  for (const ScalarType type : { ScalarType::Float32, ScalarType::Float64 })
  {
    const auto [lowest, highest] =
      type == ScalarType::Float32 ? std::pair(-90, 125) : std::pair(-950, 1021);
    const Field field =
      generate({ type, { Index{ 4 } * (highest - lowest), 4, 1 } }, Pattern::Noise, 4);
    for (Index i = 0; i < field.count(); ++i)
    {
      field.set(
        i, std::ldexp(field.value(i), lowest + static_cast<int>(i % field.shape.size[0] / 4)));
    }
    expectLibzfps(field, field.view(), 2, 13);
    expectLibzfps(field, field.view(), 2, 70);
  }
}

TEST_P(Codec, MatchesLibzfpOnRealData)
{
  const char* folder = std::getenv("VOLUMEKERNELS_DATA");
  if (!folder)
  {
    GTEST_SKIP() << "VOLUMEKERNELS_DATA is not set";
  }
  for (const char* name : { "vorticity.nhdr", "density_128x128.nhdr", "headsq_quarter.nhdr" })
  {
    const Field field = readNrrd(std::filesystem::path(folder) / name);
    for (const double rate : { 0.5, 1.3, 8.0, 33.0 })
    {
      expectLibzfps(field, field.view(), field.shape.size[2] > 1 ? 3 : 2, rate);
    }
  }
}

VKERN_TEST_ON_BOTH_BACKENDS(Codec);

TEST(Parameters, RoundsTheRateAsLibzfp)
{
  EXPECT_EQ(zfp::Parameters::fixedRate(1.3, ScalarType::Float32, 3).blockBits, 83);
  EXPECT_EQ(zfp::Parameters::fixedRate(0.5, ScalarType::Float32, 1).rate(), 2.25);
  EXPECT_EQ(zfp::Parameters::fixedRate(0.01, ScalarType::Float64, 2).blockBits, 12);
}

TEST(Parameters, RefusesWhatGivesNoStream)
{
  for (const double rate : { 0.0, -1.0, 129.0, std::nan(""), HUGE_VAL })
  {
    EXPECT_THROW(zfp::Parameters::fixedRate(rate, ScalarType::Float32, 3), InputError) << rate;
  }
  EXPECT_THROW(zfp::Parameters::fixedRate(0.1, ScalarType::Int32, 1), InputError);

  const Field cube({ ScalarType::Float32, { 4, 4, 4 } });
  zfp::StreamWord stream[8];
  EXPECT_THROW(zfp::encode(cube.view(), { 2, 128 }, stream), InputError);
  EXPECT_THROW(zfp::encode(cube.view(), { 3, 5 }, stream), InputError);
}

} // namespace
} // namespace vkern::testing
