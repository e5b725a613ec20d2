#include "Kernels/BackendTest.h"
#include "Support/Field.h"
#include "Support/Mirror.h"
#include "core/Error.h"
#include "exec/TileLoop.h"
#include "measure/Extrema.h"
#include "measure/Fingerprint.h"

#include <atomic>
#include <set>
#include <thread>

namespace vkern::testing
{
namespace
{

using Pipeline = BackendTest;

TEST_P(Pipeline, CarriesEveryTileThereAndBack)
{
  const Field from = generate({ ScalarType::Float64, { 101, 102, 103 }, 2 }, Pattern::Noise, 1);
  const Field to(from.shape);
  const Tiling tiles = tilesFor(GetParam(), from.shape, 4);
  ASSERT_GT(tiles.count(), 2);
  forEachTile(GetParam(), tiles.count(), {},
    [&](Index tile, Stage& stage)
    {
      const Components in = stage.input(crop(from.components(), tiles[tile]));
      const Components out = stage.output(crop(to.components(), tiles[tile]));
      if (stage.space() == Space::Host)
      {
        copy(in, out);
      }
      else if constexpr (gpu::kBuilt)
      {
        gpu::copy(out.front().data, in.front().data, shapeOf(in).bytes(), stage.stream());
      }
    });
  EXPECT_TRUE(to.hasSameBits(from));
}

TEST_P(Pipeline, CopiesSurveysAndFingerprintsValuesWhereTheyLie)
{
  for (const ScalarType type : { ScalarType::UInt8, ScalarType::Float32, ScalarType::Float64 })
  {
    for (const int components : { 1, 3 })
    {
      const Field field = generate({ type, { 72, 45, 31 }, components }, Pattern::Noise, 2);
      const Index bytes = field.shape.bytes();
      const Mirror mirror(space(), field.components().front().data, bytes);
      Components there = field.components();
      std::transform(there.begin(), there.end(), there.begin(),
        [&](const View& view) { return mirror.of(view); });

      EXPECT_EQ(fingerprintOf(there.front().data, bytes - 3, space()),
        fingerprintOf(field.components().front().data, bytes - 3, Space::Host));
      EXPECT_NE(fingerprintOf(there.front().data, bytes, space()),
        fingerprintOf(there.front().data, bytes - 8, space()));

      const Box box{ { 3, 1, 2 }, { 66, 43, 17 } };
      const Field found(field.shape.withSize(box.size));
      const Field expected(found.shape);
      PlainSource(there).expand(box, found.components(), GetParam());
      copy(crop(field.components(), box), expected.components());
      EXPECT_TRUE(found.hasSameBits(expected));

      if (type == ScalarType::Float32)
      {
        const std::vector<Extrema> extrema =
          findExtrema({ std::make_shared<PlainSource>(crop(there, box)) }, components);
        std::set<float> distinct;
        for (Index place = 0; place < product(box.size); ++place)
        {
          distinct.insert(*expected.components().back().at<float>(unflatten(place, box.size)));
        }
        EXPECT_EQ(extrema.back().count, product(box.size));
        EXPECT_EQ(extrema.back().lowest, *distinct.begin());
        EXPECT_EQ(extrema.back().belowHighest, *std::next(distinct.rbegin()));
      }
    }
  }
}

TEST_P(Pipeline, StopsAtTheFirstError)
{
  std::atomic<int> started{ 0 };
  const auto work = [&](Index tile, Stage& /*stage*/)
  {
    ++started;
    if (tile == 3)
    {
      throw InputError("tile 3");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  EXPECT_THROW(forEachTile(GetParam(), 100000, {}, work), InputError);
  EXPECT_LT(started, 50000);
}

TEST_P(Pipeline, ReportsProgressOnTheCallersThreadAndAborts)
{
  const std::thread::id caller = std::this_thread::get_id();
  std::vector<double> shares;
  const Progress progress = [&](double share)
  {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    shares.push_back(share);
    return shares.size() < 2;
  };
  const auto work = [](Index /*tile*/, Stage& /*stage*/)
  { std::this_thread::sleep_for(std::chrono::milliseconds(1)); };
  EXPECT_THROW(forEachTile(GetParam(), 1000000, progress, work), Aborted);
  ASSERT_EQ(shares.size(), 2);
  EXPECT_LE(shares[0], shares[1]);
  EXPECT_LT(shares[1], 1);
}

TEST_P(Pipeline, ReusesItsMemory)
{
  const MemoryKind kind = GetParam() == Backend::Gpu ? MemoryKind::Device : MemoryKind::Host;
  Buffer returned = borrow(kind, 3000000);
  const void* first = returned.get();
  returned.reset();
  const Buffer second = borrow(kind, 2900000);
  EXPECT_EQ(second.get(), first);
  EXPECT_NE(borrow(kind, 2900000).get(), first);
}

TEST_P(Pipeline, ReusesMemoryOfANewSizeWhenThePoolIsFull)
{
  const MemoryKind kind = GetParam() == Backend::Gpu ? MemoryKind::Device : MemoryKind::Host;
  std::vector<Buffer> earlierJob(140);
  std::generate(earlierJob.begin(), earlierJob.end(), [&] { return borrow(kind, 8 << 20); });
  Buffer returned = borrow(kind, 12 << 20);
  const void* first = returned.get();
  earlierJob.clear();
  returned.reset();
  const Buffer other = allocate(12 << 20); // would take its place if it had been freed
  EXPECT_EQ(borrow(kind, 12 << 20).get(), first);
}

TEST_P(Pipeline, AutoFinishesOnTheCpuWhenTheGpuFails)
{
  std::vector<Backend> tried;
  const auto job = [&](Backend backend)
  {
    tried.push_back(backend);
    if (backend == Backend::Gpu)
    {
      borrow(MemoryKind::Device, Index{ 1 } << 46);
    }
  };
  const Workload huge{ Index{ 1 } << 40, 1e6 };
  EXPECT_EQ(runOn(Backend::Auto, huge, job), Backend::Cpu);
  EXPECT_EQ(tried.front(), gpu::whyUnavailable().empty() ? Backend::Gpu : Backend::Cpu);
  EXPECT_THROW(runOn(Backend::Gpu, huge, job), DeviceError);
}

VKERN_TEST_ON_BOTH_BACKENDS(Pipeline);

TEST(Backend, SmallJobsDoNotStartTheGpu)
{
  GTEST_FLAG_SET(death_test_style, "threadsafe"); // a new process, in which it is not yet started
  const auto runSmallJob = []
  {
    const Backend ran = runOn(Backend::Auto, { 1 << 20, 1e8 }, [](Backend /*backend*/) {});
    std::exit(ran == Backend::Cpu && !gpu::isStarted() ? 0 : 1);
  };
  EXPECT_EXIT(runSmallJob(), ::testing::ExitedWithCode(0), "");
}

TEST(Tiling, CoversTheGrainsInOrder)
{
  std::mt19937 random(7);
  const auto draw = [&](Index highest) { return 1 + static_cast<Index>(random()) % highest; };
  const auto grainsOf = [](const Index3& size)
  { return Index3{ ceilDiv(size[0], 4), ceilDiv(size[1], 4), ceilDiv(size[2], 4) }; };
  for (int trial = 0; trial < 500; ++trial)
  {
    const Index3 size{ draw(draw(200)), draw(draw(60)), draw(draw(60)) };
    const Index target = draw(draw(20000));
    const Tiling tiles(size, 4, target);
    Index grains = 0;
    Index positions = 0;
    for (Index tile = 0; tile < tiles.count(); ++tile)
    {
      const Box box = tiles[tile];
      ASSERT_EQ(flatten(grainsOf(box.origin), grainsOf(size)), grains);
      ASSERT_LE(product(box.size), std::max<Index>(target, 64));
      grains += product(grainsOf(box.size));
      positions += product(box.size);
    }
    ASSERT_EQ(positions, product(size));
  }
}

} // namespace
} // namespace vkern::testing
