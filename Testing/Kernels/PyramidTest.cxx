// What the pyramid codec offers beyond the promises of its modes.
#include "Kernels/BackendTest.h"
#include "core/Error.h"
#include "core/Overlaps.h"
#include "pyramid/Compress.h"
#include "source/JoinedSource.h"

#include <cmath>

namespace vkern::testing
{
namespace
{

using pyramid::PyramidArray;

class Pyramid : public BackendTest
{
protected:
  /// Returns a few chunks with ragged ends, with missing values, zeros and tiny values among them.
  Field randomField(int dims, ScalarType type = ScalarType::Float32, int components = 1)
  {
    Shape shape{ type, { 1, 1, 1 }, components };
    std::generate_n(shape.size.begin(), dims,
      [&] { return dims == 1 ? draw(30000, 70000)
              : dims == 2    ? draw(200, 400)
                             : draw(50, 90); });
    std::shuffle(shape.size.begin(), shape.size.end(), random);
    Field field = generate(shape, Pattern::Turbulent, random());
    for (Index i = 0; isFloating(type) && i < field.count(); ++i)
    {
      const double value = field.value(i);
      field.set(i, value > 0.5 ? NAN : value < -0.6 ? 0 : i % 20000 < 9000 ? value / 1e5 : value);
    }
    return field;
  }

  Box randomBoxIn(const Index3& size)
  {
    return boxSpanning(
      [&](int axis)
      {
        const int first = draw(0, static_cast<int>(size[axis]) - 1);
        return std::pair<Index, Index>(first, draw(first + 1, static_cast<int>(size[axis])));
      });
  }

  static const PyramidArray& pyramidOf(const CompressedPiece& piece)
  {
    return dynamic_cast<const PyramidArray&>(*piece.array);
  }

  static Field copyOf(const Components& values)
  {
    Field field(shapeOf(values));
    copy(values, field.components());
    return field;
  }
};

TEST_P(Pyramid, AnyBoxOfAnyLevelHasTheValuesOfTheWhole)
{
  for (int trial = 0; trial < 12; ++trial)
  {
    const Field field = randomField(1 + trial % 3, kAllTypes[(2 + trial / 3) % 4], 1 + trial % 2);
    Request request{ trial % 4 == 0 ? Mode::PointwiseBound : Mode::ErrorBound, 1e-3 };
    request.lossyIntegers = true;
    const CompressedPiece result = compress(field, request, GetParam());
    if (result.array->encoding() != PyramidArray::kEncoding)
    {
      ASSERT_EQ(field.shape.type, ScalarType::Int64);
      continue;
    }
    const Field whole = expand(*result.array, Backend::Cpu);
    for (int read = 0; read < 12; ++read)
    {
      const int level = read % 2 == 0 ? 0 : draw(1, 5);
      const Box box =
        randomBoxIn(perAxis([&](int axis) { return ceilDiv(field.shape.size[axis], 1 << level); }));
      Components expected = whole.components();
      for (View& view : expected)
      {
        view.stride = perAxis([&](int axis) { return view.stride[axis] << level; });
      }
      const Field part(field.shape.withSize(box.size));
      forEachTile(GetParam(), 1, {}, [&](Index /*tile*/, Stage& stage)
        { pyramidOf(result).readLevelInto(level, box, stage, part.components()); });
      ASSERT_TRUE(part.hasSameBits(copyOf(crop(expected, box))))
        << describe(field.shape, request.mode, level);
    }
  }
}

TEST_P(Pyramid, PiecesShareTheChunksOfTheWhole)
{
  for (int dims = 1; dims <= 3; ++dims)
  {
    const Field field = randomField(dims);
    const Box all{ {}, field.shape.size };
    const Box inner = randomBoxIn(all.size);
    std::vector<Piece> pieces;
    PieceLayout layout;
    for (const Box& box : flattened<Box>({ without({ all }, inner), { inner } }))
    {
      pieces.push_back({ std::make_shared<PlainSource>(crop(field.components(), box)) });
      const Box placed = box.movedBy({ -5, 3, 0 });
      layout.extents.push_back({ placed, placed, { placed } });
    }
    const CompressedPiece whole = compress(field, {}, GetParam());
    const Field expected = expand(*whole.array, GetParam());
    const std::vector<CompressedPiece> results = zfp::compress(pieces, {}, GetParam(), {}, layout);
    for (std::size_t index = 0; index < results.size(); ++index)
    {
      const Box box = layout.extents[index].all.movedBy({ 5, -3, 0 });
      EXPECT_TRUE(expand(*results[index].source, GetParam())
          .hasSameBits(copyOf(crop(expected.components(), box))));
    }
    EXPECT_EQ(sumOf(results, &CompressedPiece::countedBytes), whole.array->storedBytes());
  }
}

TEST_P(Pyramid, ValuesThatRoundAloneDoNotDependOnTheirPlace)
{
  for (const Mode mode : { Mode::ErrorBound, Mode::PointwiseBound })
  {
    const Field field = randomField(3);
    const Request request{ mode, 1e-3, false };
    const auto piecesOf = [](const View& view)
    { return std::vector<Piece>{ { std::make_shared<PlainSource>(Components{ view }) } }; };
    pyramid::Plan plan =
      pyramid::Plan::of({ piecesOf(field.view()), field.shape, request, {} }, request)
        .value_or(pyramid::Plan{});
    pyramid::Limits limits = plan.codings.at(0).limits;
    limits.roundsAlone = true;
    plan.codings = { pyramid::Coding::of(field.shape.type, limits).value_or(pyramid::Coding{}) };
    const auto roundTrip = [&](const View& view)
    { return expand(*pyramid::compress(piecesOf(view), plan, GetParam())[0].array, GetParam()); };
    const Field reversed = roundTrip(field.view().reversed());
    EXPECT_TRUE(roundTrip(field.view()).hasSameBits(copyOf({ reversed.view().reversed() })));
  }
}

TEST_P(Pyramid, LabelsTakeLessThanABitEachWhateverTheirNumbers)
{
  const Field smooth = generate({ ScalarType::Float32, { 90, 80, 70 } }, Pattern::Smooth, 1);
  for (const auto& [type, spread] : { std::pair(ScalarType::Int16, 1.0), { ScalarType::Int32, 1e6 },
         { ScalarType::Float32, 100 }, { ScalarType::Int64, 0x1p52 } })
  {
    const Field labels({ type, smooth.shape.size });
    for (Index i = 0; i < labels.count(); ++i)
    {
      labels.set(i, spread * (static_cast<int>(3 * (smooth.value(i) + 5)) * 7919 % 1000 - 300));
    }
    const CompressedPiece result = compress(labels, {}, GetParam());
    EXPECT_TRUE(expand(*result.array, GetParam()).hasSameBits(labels));
    EXPECT_LT(8 * result.array->storedBytes(), labels.count());
    EXPECT_EQ(result.array->storedBytes(), compress(labels, {}, Backend::Cpu).array->storedBytes());
  }
}

TEST_P(Pyramid, ChunksWithTooManyLabelsForAPaletteAreExact)
{
  for (const int count : { 1023, 1024, 1025, 5000 })
  {
    const Field labels({ ScalarType::Int64, { 70, 64, 64 } });
    for (Index i = 0; i < labels.count(); ++i)
    {
      labels.set(i, 0x1p48 * static_cast<double>(i / 35 % count));
    }
    const CompressedPiece result = compress(labels, {}, GetParam());
    EXPECT_TRUE(expand(*result.array, GetParam()).hasSameBits(labels));
    EXPECT_EQ(result.array->storedBytes(), compress(labels, {}, Backend::Cpu).array->storedBytes());
  }
}

TEST_P(Pyramid, DamagedChunksAreReadSafely)
{
  int refused = 0;
  constexpr int kTrials = 40;
  for (int dims = 1; dims <= 3; ++dims)
  {
    const Field field = randomField(dims, kAllTypes[2 + dims % 2]);
    const CompressedPiece result = compress(field, {}, Backend::Cpu);
    const PyramidArray& sound = pyramidOf(result);
    for (int trial = 0; trial < kTrials; ++trial)
    {
      const auto [data, count, available, owner] = sound.store().read(0, 0, 0);
      std::vector<std::uint8_t> bytes(data, data + count);
      for (int change = 0; change < 20; ++change)
      {
        bytes[draw(0, trial % 4 == 0 ? 100 : static_cast<int>(count) - 1)] = draw(0, 255);
      }
      bytes.resize(trial % 10 == 9 ? draw(8, static_cast<int>(count) - 1) : count);
      const Shape shape = field.shape.withSize(sound.chunks().side);
      const auto store =
        std::make_shared<pyramid::MemoryChunks>(shape, PyramidArray::chunksOf(shape.size));
      store->add(0, 0, bytes.data(), static_cast<Index>(bytes.size()));
      const PyramidArray damaged(shape, { sound.coding(0) }, store);
      try
      {
        expand(damaged, GetParam());
      }
      catch (const InputError&)
      {
        ++refused;
      }
    }
  }

  // A change to raw bits goes unnoticed here. Files have checksums for that.
  EXPECT_GT(refused, 3 * kTrials * 9 / 10);
}

VKERN_TEST_ON_BOTH_BACKENDS(Pyramid);

} // namespace
} // namespace vkern::testing
