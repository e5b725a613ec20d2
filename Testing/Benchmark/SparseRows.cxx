#include "Benchmark/SparseRows.h"

#include "Benchmark/CubBinning.h"
#include "Benchmark/Table.h"
#include "Support/Field.h"
#include "sparse/MapOperations.h"
#include "sparse/SparseArray.h"
#include "sparse/Sparsify.h"

#include <unistd.h>

#include <cmath>
#include <random>
#include <sstream>
#include <utility>

namespace vkern::benchmark
{
namespace
{

using namespace sparse;
using testing::Field;

constexpr Index kItemsPerTile = 1 << 16;

// The peers' scripts get a file of float32 values, its sizes from z to x, and the block size. They
// print their median seconds, and how many voxels they found.
constexpr const char* kScriptStart = R"(
import sys, time, numpy
*shape, side = map(int, sys.argv[2:])
values = numpy.fromfile(sys.argv[1], numpy.float32).reshape(shape)
def median(call, count):
    seconds = []
    for _ in range(count):
        start = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - start)
    return sorted(seconds)[count // 2], result
)";

/// Marks the blocks with a nonzero value, and gathers them whole.
constexpr const char* kTorchGather = R"(
import torch
z, y, x = (length // side for length in shape)
blocks = torch.from_numpy(values).cuda().view(z, side, y, side, x, side).permute(0, 2, 4, 1, 3, 5)
def gather():
    kept = blocks[(blocks != 0).any(dim=(3, 4, 5)).nonzero(as_tuple=True)]
    torch.cuda.synchronize()
    return kept
seconds, kept = median(gather, 11)
print(seconds, int(kept.count_nonzero()))
)";

/// copyFromArray is copyFromDense, on all cores.
constexpr const char* kOpenVdbCopy = R"(
import pyopenvdb
grids = [pyopenvdb.FloatGrid(0) for _ in range(5)]
unused = iter(grids)
print(median(lambda: next(unused).copyFromArray(values), 5)[0], grids[0].activeVoxelCount())
)";

enum class Activity : std::uint8_t
{
  Blocks, // whole ones, chosen at random
  Peaks   // of a turbulent field, which fill their blocks in part
};

struct Volume
{
  ScalarType type;
  Index3 size;
  int side;
  double share; // of the voxels that are active
  Activity activity = Activity::Blocks;
  bool isForTorch = false;
};

struct Cloud
{
  Index count;
  Index side;
  int clusters; // none for points that are scattered evenly
  double spread;
  int blockSide = 8;
};

std::string nameOf(const Volume& volume)
{
  std::ostringstream name;
  name << (isFloating(volume.type) ? "float" : "uint") << 8 * sizeOf(volume.type) << ' '
       << volume.size[0] << 'x' << volume.size[1] << 'x' << volume.size[2] << ", "
       << 100 * volume.share
       << (volume.activity == Activity::Peaks ? "% in peaks, blocks of " : "% of blocks of ")
       << volume.side;
  return name.str();
}

std::string nameOf(const Cloud& cloud)
{
  std::ostringstream name;
  name << cloud.count / 1'000'000 << "M "
       << (cloud.clusters > 0 ? "in " + std::to_string(cloud.clusters) + " clusters" : "scattered")
       << ", " << cloud.side << " a side, blocks of " << cloud.blockSide;
  return name.str();
}

/// Calls `visit` for each item on all cores, with random numbers that do not depend on their count.
template <class Visit>
void forEachItem(Index count, Visit visit)
{
  forEachTile(Backend::Cpu, ceilDiv(count, kItemsPerTile), {},
    [&](Index tile, Stage& /*stage*/)
    {
      std::mt19937_64 random(tile);
      for (Index item = tile * kItemsPerTile; item < std::min(count, (tile + 1) * kItemsPerTile);
        ++item)
      {
        visit(item, random);
      }
    });
}

Field generatePeaks(const Volume& volume)
{
  Field field = testing::generate({ volume.type, volume.size }, testing::Pattern::Turbulent, 1);
  auto* values = static_cast<float*>(field.memory.get());
  std::vector<float> sample;
  for (Index item = 0; item < field.count(); item += 97)
  {
    sample.push_back(values[item]);
  }
  std::sort(sample.begin(), sample.end());
  const float level = sample[std::llround((1 - volume.share) * static_cast<double>(sample.size()))];
  forEachItem(field.count(), [&](Index item, std::mt19937_64& /*random*/)
    { values[item] = std::max(values[item] - level, 0.F); });
  return field;
}

Field generateBlocks(const Volume& volume, const BlockLayout& layout)
{
  std::mt19937_64 choice(1);
  std::vector<bool> isKept(product(layout.blocks.size));
  std::generate(isKept.begin(), isKept.end(),
    [&] { return std::bernoulli_distribution(volume.share)(choice); });
  Field field({ volume.type, volume.size });
  visit(volume.type,
    [&](auto zero)
    {
      auto* values = static_cast<decltype(zero)*>(field.memory.get());
      forEachItem(field.count(),
        [&](Index item, std::mt19937_64& random)
        {
          values[item] =
            isKept[layout.keyOf(unflatten(item, volume.size))] ? 1 + random() % 200 : 0;
        });
    });
  return field;
}

void check(const BlockMap& map, const Field& field)
{
  const Field expanded(field.shape);
  SparseArray(map.topology, map.channels.front())
    .expand({ {}, field.shape.size }, expanded.components(), Backend::Cpu);
  const Components values = map.channels.front().views();
  require(
    expanded.hasSameBits(field) && rangesOf(PlainSource(values)).components.front().all.lowest > 0,
    "dense to sparse");
}

/// In GB/s, and zero without an interpreter.
double timeScript(
  const std::string& python, const char* script, const Field& field, const Topology& expected)
{
  if (python.empty())
  {
    return 0;
  }
  using File = std::unique_ptr<FILE, int (*)(FILE*)>;
  const File values(std::tmpfile(), std::fclose);
  require(values && std::fwrite(field.memory.get(), field.shape.bytes(), 1, values.get()) == 1 &&
      std::fflush(values.get()) == 0,
    "writing the peer's input");
  std::ostringstream command;
  const auto [x, y, z] = field.shape.size;
  command << python << " -c '" << kScriptStart << script << "' /proc/" << getpid() << "/fd/"
          << fileno(values.get()) << ' ' << z << ' ' << y << ' ' << x << ' '
          << expected.layout.side();
  // NOLINTNEXTLINE(bugprone-command-processor): the user names the interpreter
  const File output(popen(command.str().c_str(), "r"), pclose);
  char line[64] = {};
  double seconds = 0;
  Index voxels = 0;
  require(output && std::fgets(line, sizeof(line), output.get()) &&
      std::istringstream(line) >> seconds >> voxels && voxels == expected.voxels,
    "that of " + python);
  return static_cast<double>(field.shape.bytes()) / seconds / 1e9;
}

void printBeside(double ours, double peer)
{
  printCell(ours);
  printCell(peer);
  printCell(peer > 0 ? ours / peer : 0, "x");
}

void printVolume(const Volume& volume, const SparsePeers& peers, double copySpeed)
{
  const BlockLayout layout({ {}, volume.size }, volume.side);
  const Field field =
    volume.activity == Activity::Peaks ? generatePeaks(volume) : generateBlocks(volume, layout);
  const Index bytes = field.shape.bytes();
  const Format format{ "v", volume.type, 1, tupleOf(0, volume.type, 1) };
  const std::vector<Selector> selectors = awayFromBackground(format, 0);
  BlockMap map;
  std::printf("| %s |", nameOf(volume).c_str());

  const auto source = std::make_shared<PlainSource>(field.components());
  const double onCpu = gigabytesPerSecond(bytes, 5,
    [&]
    {
      map = { findActive({ { source, selectors } }, layout, Backend::Cpu) };
      map.channels = { gather(map.topology, *source, format, Backend::Cpu) };
    });
  check(map, field);
  const bool isForOpenVdb = volume.isForTorch || volume.activity == Activity::Peaks;
  printBeside(
    onCpu, isForOpenVdb ? timeScript(peers.openVdb, kOpenVdbCopy, field, map.topology) : 0);

  double ours = 0;
  double peer = 0;
  if (copySpeed > 0)
  {
    const Storage<std::byte> dense(Space::Device, bytes);
    transfer(dense.data(), Space::Device, field.memory.get(), Space::Host, bytes);
    const DeviceArray array{ interleaved(dense.data(), field.shape, Space::Device), format,
      selectors };
    ours = gigabytesPerSecond(bytes, 15,
      [&]
      {
        map = BlockMap();
        map = sparsifyOnDevice({ array }, layout);
      });
    check(map.in(Space::Host), field);
    peer = volume.isForTorch ? timeScript(peers.torch, kTorchGather, field, map.topology) : 0;
  }
  printBeside(ours, peer);
  const auto moved = static_cast<double>(bytes + map.bytes());
  printCell(ours > 0 ? 100 * ours * moved / static_cast<double>(bytes) / copySpeed : 0, "%");
  std::puts("");
}

/// In random order. Clusters are normal, with a standard deviation of `spread` voxels.
std::pair<Storage<float>, Storage<float>> generate(const Cloud& cloud)
{
  const auto side = static_cast<double>(cloud.side);
  std::mt19937_64 choice(1);
  std::vector<double> centres(3 * cloud.clusters);
  std::generate(centres.begin(), centres.end(),
    [&] { return std::uniform_real_distribution(0.1 * side, 0.9 * side)(choice); });
  Storage<float> positions(Space::Host, 3 * cloud.count);
  Storage<float> values(Space::Host, cloud.count);
  forEachItem(cloud.count,
    [&](Index point, std::mt19937_64& random)
    {
      std::normal_distribution<double> normal;
      const std::size_t cluster = random() % std::max(cloud.clusters, 1);
      for (int axis = 0; axis < 3; ++axis)
      {
        const double position = cloud.clusters > 0
          ? centres[3 * cluster + axis] + cloud.spread * normal(random)
          : std::uniform_real_distribution(0.0, side)(random);
        positions.data()[3 * point + axis] = std::clamp(position, 0.0, side - 0.5);
      }
      values.data()[point] = std::uniform_real_distribution(1.F, 2.F)(random);
    });
  return { positions, values };
}

/// Every voxel is counted, and an even sample of them compared. CUB sums in float32.
[[maybe_unused]] void check(
  const BlockMap& map, const std::vector<std::pair<Index, float>>& expected)
{
  require(map.topology.voxels == static_cast<Index>(expected.size()), "the number of voxels");
  const Lookup<float> lookup = map.lookup<float>(0);
  for (std::size_t item = 0; item < expected.size(); item += 97)
  {
    const auto& [place, sum] = expected[item];
    require(std::abs(lookup(unflatten(place, map.topology.layout.domain.size)) - sum) < 1e-4 * sum,
      "the sum of a voxel");
  }
}

/// A template, so that a build without CUDA does not compile it.
template <class Peer = CubBinning>
void printCloud(const Cloud& cloud)
{
  const auto onHost = generate(cloud);
  const Storage<float> positions = onHost.first.in(Space::Device);
  const Storage<float> values = onHost.second.in(Space::Device);
  const Format format{ "v", ScalarType::Float32, 1, tupleOf(0, ScalarType::Float32, 1) };
  const Points points{ interleaved(
    positions.data(), { format.type, { cloud.count, 1, 1 }, 3 }, Space::Device) };
  const Attribute attribute{ interleaved(values.data(), format.shapeOf(cloud.count), Space::Device),
    format };
  const BlockLayout layout({ {}, { cloud.side, cloud.side, cloud.side } }, cloud.blockSide);
  BlockMap map;
  const double ours = gigabytesPerSecond(cloud.count, 7,
    [&]
    {
      map = BlockMap();
      map = bin(points, { attribute }, Operation::Sum, layout);
    });
  const Peer cub(positions.data(), values.data(), cloud.count, cloud.side);
  const double peer = gigabytesPerSecond(cloud.count, 7, [&] { cub.run(); });
  check(map.in(Space::Host), cub.result());

  const double millions = static_cast<double>(cloud.count) / 1e6;
  std::printf("| %s |", nameOf(cloud).c_str());
  for (const Index count : { map.topology.blocks(), map.topology.voxels, map.bytes() })
  {
    printCell(static_cast<double>(count) / 1e6);
  }
  printCell(millions / ours);
  printCell(millions / peer);
  printCell(ours / peer, "x");
  std::puts("");
}

template <class Input, class Print>
void printTable(const std::function<bool(const std::string&)>& isWanted, const std::string& table,
  const char* heading, const std::vector<Input>& inputs, Print print)
{
  for (const Input& input : inputs)
  {
    if (isWanted(table + ' ' + nameOf(input)))
    {
      std::fputs(std::exchange(heading, ""), stdout);
      print(input);
      std::fflush(stdout);
    }
  }
}

} // namespace

void printSparseRows(
  const std::function<bool(const std::string&)>& isWanted, const SparsePeers& peers)
{
  constexpr ScalarType kFloat = ScalarType::Float32;
  constexpr Index3 kCube{ 768, 768, 768 };
  const bool hasGpu = gpu::whyUnavailable().empty();
  printTable<Volume>(isWanted, "sparsify",
    "\n## Dense to sparse\n\n| Input | CPU GB/s | OpenVDB | Faster | GPU GB/s | PyTorch | Faster | "
    "Of the roof |\n"
    "|---|--:|--:|--:|--:|--:|--:|--:|\n",
    { { kFloat, kCube, 8, 0.04, Activity::Blocks, true },
      { kFloat, kCube, 8, 0.25, Activity::Blocks, true },
      { kFloat, { 512, 512, 512 }, 8, 0.04, Activity::Peaks },
      { kFloat, { 512, 512, 512 }, 8, 0.25, Activity::Peaks },
      { kFloat, { 285, 223, 201 }, 8, 0.1, Activity::Peaks }, { kFloat, kCube, 4, 0.1 },
      { kFloat, kCube, 16, 0.1 }, { kFloat, { 767, 765, 763 }, 8, 0.1 },
      { ScalarType::Float64, { 600, 500, 700 }, 8, 0.1 }, { ScalarType::UInt8, kCube, 8, 0.1 },
      { kFloat, { 128, 128, 128 }, 8, 0.1 } },
    [&](const Volume& volume) { printVolume(volume, peers, hasGpu ? measureCopySpeed() : 0); });

  constexpr Index kMany = 100'000'000;
  const std::vector<Cloud> clouds{ { kMany, 100'000, 1000, 10 }, { kMany, 100'000, 30, 6 },
    { kMany, 100'000, 0, 0 }, { kMany, 100'000, 0, 0, 4 }, { kMany, 2000, 0, 0 },
    { kMany, 1000, 100, 10 }, { kMany, 1000, 0, 0 }, { kMany / 50, 100'000, 200, 5 } };
  if constexpr (gpu::kBuilt)
  {
    printTable(isWanted, "insert",
      "\n## Points into a sparse grid, on the GPU\n\n"
      "| Points | M blocks | M voxels | MB | ms | CUB ms | Faster "
      "|\n|---|--:|--:|--:|--:|--:|--:|\n",
      hasGpu ? clouds : std::vector<Cloud>{}, printCloud<>);
  }
}

} // namespace vkern::benchmark
