// Arrays too large for every run: these need VOLUMEKERNELS_HUGE to be set, and 16 GiB of memory.
#include "Kernels/BackendTest.h"
#include "Support/LibZfp.h"

#include <atomic>
#include <numeric>

namespace vkern::testing
{
namespace
{

using zfp::Mode;

class Huge : public BackendTest
{
protected:
  void SetUp() override
  {
    BackendTest::SetUp();
    if (!std::getenv("VOLUMEKERNELS_HUGE"))
    {
      GTEST_SKIP() << "VOLUMEKERNELS_HUGE is not set";
    }
  }

  /// Overlapping rows of one long line, so that every block differs but the input takes little
  /// memory.
  View overlapping(const Index3& size) const
  {
    View view = line.view();
    view.size = size;
    view.stride = { 1, 3, 1009 };
    return view;
  }

  Field line = generate({ ScalarType::Float32, { 4000000, 1, 1 } }, Pattern::Turbulent, 1);
};

TEST_P(Huge, MatchesLibzfp)
{
  const std::pair<Index3, Setting> cases[] = { { { 513, 513, 513 },
                                                 { Mode::FixedAccuracy, 1e-2, 3 } },
    { { 150, 5850, 1601 }, { Mode::FixedRate, 3.3, 3 } } };
  for (const auto& [size, setting] : cases)
  {
    const View view = overlapping(size);
    const auto result = zfp::compress({ { std::make_shared<PlainSource>(Components{ view }) } },
      { setting.mode, setting.parameter }, GetParam());
    EXPECT_TRUE(zfpOf(result[0]).stream(0) == LibZfp().encode(view, setting));
  }
}

TEST_P(Huge, KeepsTheBoundOnMoreThanFourBillionValues)
{
  constexpr double kBound = 0.01;
  const View view = overlapping({ 1630, 1629, 1631 });
  ASSERT_GT(product(view.size), Index{ 1 } << 32);
  const auto array = zfp::compress({ { std::make_shared<PlainSource>(Components{ view }) } },
    { Mode::ErrorBound, kBound, false }, GetParam())[0]
                       .array;
  EXPECT_GT(8 * array->storedBytes(), Index{ 1 } << 32);

  std::atomic<Index> within{ 0 };
  const Tiling tiles = tilesFor(GetParam(), array->shape(), array->grain());
  forEachTile(GetParam(), tiles.count(), {},
    [&](Index tile, Stage& stage)
    {
      const Shape shape = array->shape().withSize(tiles[tile].size);
      const auto check = [&, shape, tile](void* host)
      {
        forEachRow<float, float>(view.crop(tiles[tile]), interleaved(host, shape).front(),
          [&](const float* before, Index /*stride*/, const float* after, Index /*stride*/,
            Index count)
          {
            within += std::inner_product(before, before + count, after, Index{ 0 }, std::plus<>(),
              [](double a, double b) { return std::abs(a - b) <= kBound; });
          });
      };
      array->readInto(
        tiles[tile], stage, interleaved(stage.output(shape.bytes(), check), shape, stage.space()));
    });
  EXPECT_EQ(within, product(view.size));
}

VKERN_TEST_ON_BOTH_BACKENDS(Huge);

} // namespace
} // namespace vkern::testing
