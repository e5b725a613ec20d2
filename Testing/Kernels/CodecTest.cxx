// The codec against serial libzfp.
#include "zfp/codec/Codec.h"

#include "Kernels/BackendTest.h"
#include "Support/Coded.h"
#include "Support/LibZfp.h"
#include "core/Error.h"

#include <cmath>

namespace vkern::testing
{
namespace
{

using Stream = std::vector<zfp::StreamWord>;

using zfp::Mode;

/// `view`, which lies in `from`, at the same place in `to`.
View moved(View view, const Field& from, const Field& to)
{
  view.data = static_cast<char*>(to.memory.get()) +
    (static_cast<char*>(view.data) - static_cast<char*>(from.memory.get()));
  return view;
}

Setting atRate(double rate, int dims)
{
  return { Mode::FixedRate, rate, dims };
}

class Codec : public BackendTest
{
protected:
  static Coded encode(const Field& field, const View& view, const Setting& setting)
  {
    const Mirror values(space(), field.memory.get(), field.shape.bytes());
    Coded coded(values.of(view), { setting.parametersFor(view.type) });
    coded.encode(values.of(view));
    coded.stream(); // waits
    return coded;
  }

  /// Decodes over noise, so that a value left out or written beside the view shows.
  static Field decode(const Coded& coded, const Field& like, const View& view)
  {
    Field field = generate(like.shape, Pattern::Noise, 1);
    const Mirror values(space(), field.memory.get(), field.shape.bytes());
    coded.decode(values.of(moved(view, like, field)));
    values.fetchTo(field.memory.get());
    return field;
  }

  static Field roundTrip(const Field& field, const Setting& setting)
  {
    return decode(encode(field, field.view(), setting), field, field.view());
  }

  void expectLibzfpsValues(
    const Coded& coded, const Field& field, const View& view, const Setting& setting)
  {
    const Field theirs = generate(field.shape, Pattern::Noise, 1);
    reference.decode(coded.stream(), setting, moved(view, field, theirs));
    ASSERT_TRUE(decode(coded, field, view).hasSameBits(theirs))
      << describe(shapeOf({ view }), setting.mode, setting.parameter);
  }

  void expectLibzfps(const Field& field, const View& view, const Setting& setting)
  {
    const Coded coded = encode(field, view, setting);
    ASSERT_EQ(coded.stream(), reference.encode(view, setting))
      << describe(shapeOf({ view }), setting.mode, setting.parameter);
    expectLibzfpsValues(coded, field, view, setting);
  }

  Setting randomSetting(int dims)
  {
    const Setting settings[] = { atRate(randomRate(), dims), atRate(randomRate(), dims),
      { Mode::FixedAccuracy, std::ldexp(draw(10, 19), draw(-45, 3)), dims },
      { Mode::FixedPrecision, static_cast<double>(draw(1, draw(1, 64))), dims },
      { Mode::Lossless, 0, dims } };
    return settings[draw(0, 4)];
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
  for (int trial = 0; trial < 2000 && !HasFailure(); ++trial)
  {
    const int dims = draw(1, 3);
    const Field field = randomField(randomShape(dims));
    expectLibzfps(field, field.view(), randomSetting(dims));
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
    expectLibzfps(field, view, randomSetting(dims));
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
        expectLibzfps(noise, noise.view(), atRate(rate, dims));
        expectLibzfps(turbulence, turbulence.view(), atRate(rate, dims));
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
    const Field field = generate(shape, Pattern::Smooth, 1);
    const Coded coded = encode(field, field.view(), atRate(rate, dims));
    Stream stream = coded.stream();
    const int density = draw(0, 3);
    for (zfp::StreamWord& word : stream)
    {
      word = density == 3 ? random() | random() << 1 : random();
      for (int thinning = 0; thinning < 2 * density % 6; ++thinning)
      {
        word &= random();
      }
    }
    coded.setStream(stream);
    expectLibzfpsValues(coded, field, field.view(), atRate(rate, dims));
  }
}

TEST_P(Codec, VerifiesTheValuesThatDecodingGives)
{
  for (int trial = 0; trial < 600 && !HasFailure(); ++trial)
  {
    const int dims = draw(1, 3);
    Shape shape = randomShape(dims);
    shape.type = kAllTypes[draw(2, 3)];
    const Field field = randomField(shape);
    const int exponent = draw(0, 3) > 0   ? 0
      : shape.type == ScalarType::Float32 ? draw(-145, 120)
                                          : draw(-1070, 1015);
    for (Index i = 0; i < field.count(); ++i)
    {
      field.set(i, draw(0, 300) == 0 ? std::nan("") : std::ldexp(field.value(i), exponent));
    }
    zfp::ErrorGuarantee guarantee;
    guarantee.bound = std::ldexp(draw(10, 19), exponent + draw(-32, -3));
    if (draw(0, 1))
    {
      guarantee.floor = guarantee.lowest = draw(0, 1) ? 0 : -std::ldexp(0.5, exponent);
      guarantee.ceiling = guarantee.highest = std::ldexp(0.75, exponent);
    }
    const Setting setting = draw(0, 1)
      ? randomSetting(dims)
      : Setting{ Mode::FixedAccuracy, std::ldexp(guarantee.bound, draw(2, 8)), dims };
    if (setting.mode == Mode::Lossless)
    {
      continue;
    }
    const zfp::Parameters parameters = setting.parametersFor(shape.type);
    SCOPED_TRACE(describe(shape, setting.mode, setting.parameter));

    const Field verified = generate(shape, Pattern::Noise, 2);
    const Mirror values(space(), field.memory.get(), shape.bytes());
    const Mirror there(space(), verified.memory.get(), shape.bytes());
    const Coded coded(values.of(field.view()), { parameters, guarantee });
    coded.encode(values.of(field.view()), there.of(verified.view()));
    there.fetchTo(verified.memory.get());
    const Field decoded = decode(coded, field, field.view());
    ASSERT_TRUE(decoded.hasSameBits(verified));
    for (Index i = 0; i < field.count(); ++i)
    {
      ASSERT_TRUE(std::isnan(field.value(i)) ? std::isnan(decoded.value(i))
                                             : std::abs(static_cast<long double>(decoded.value(i)) -
                                                 field.value(i)) <= guarantee.bound)
        << field.value(i) << " became " << decoded.value(i);
    }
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
      const Field decoded = roundTrip(field, atRate(8 * static_cast<double>(sizeOf(type)), 3));
      const Field rough = roundTrip(field, atRate(2, 3));
      expectLibzfps(field, field.view(), { Mode::Lossless, 0, 3 });
      for (Index i = 0; i < field.count(); ++i)
      {
        ASSERT_NEAR(decoded.value(i), field.value(i), 0.002 * magnitude) << magnitude;
        ASSERT_TRUE(std::isfinite(rough.value(i))) << magnitude;
      }
    }
  }
}

TEST_P(Codec, IsLosslessAsLibzfpOnSpecialValuesAndAnyBits)
{
  const double specials[] = { 0.0, -0.0, 1, -0.25, 3e38, 1e-40, HUGE_VAL, -HUGE_VAL, std::nan(""),
    0x1p-98, 0x1p-97, 0x1p-962 };
  for (int trial = 0; trial < 600 && !HasFailure(); ++trial)
  {
    const int dims = draw(1, 3);
    const Field field(randomShape(dims));
    std::generate_n(
      static_cast<std::uint32_t*>(field.memory.get()), field.shape.bytes() / 4, std::ref(random));
    const double usual = specials[draw(0, 11)];
    const double rare = specials[draw(0, 11)];
    for (Index i = 0; trial % 4 > 0 && isFloating(field.shape.type) && i < field.count(); ++i)
    {
      field.set(i, draw(0, 50) == 0 ? rare : usual * (trial % 4 == 1 ? draw(1, 4) / 4.0 : 1));
    }
    expectLibzfps(field, field.view(), { Mode::Lossless, 0, dims });
    ASSERT_TRUE(roundTrip(field, { Mode::Lossless, 0, dims }).hasSameBits(field));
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
    expectLibzfps(field, field.view(), atRate(13, 2));
    expectLibzfps(field, field.view(), atRate(70, 2));
    expectLibzfps(field, field.view(), { Mode::FixedAccuracy, 0.5, 2 });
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
    const int dims = dimsOf(field.shape.size);
    for (const Setting& setting : { atRate(0.5, dims), atRate(1.3, dims), atRate(8, dims),
           atRate(33, dims), { Mode::FixedAccuracy, 1e-6, dims },
           { Mode::FixedPrecision, 14, dims }, { Mode::Lossless, 0, dims } })
    {
      expectLibzfps(field, field.view(), setting);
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
  EXPECT_THROW(zfp::encode(cube.view(), { { 2, 128 } }, { stream }), InputError);
  EXPECT_THROW(zfp::encode(cube.view(), { { 3, 5 } }, { stream }), InputError);
}

} // namespace
} // namespace vkern::testing
