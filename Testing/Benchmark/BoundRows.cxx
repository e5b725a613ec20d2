#include "Benchmark/BoundRows.h"

#include "Benchmark/CodecTable.h"
#include "pyramid/Codec.h"
#include "pyramid/Planning.h"

#include <atomic>
#include <cmath>

namespace vkern::benchmark
{

using testing::allocateIn;
using testing::Field;
using testing::Mirror;

namespace
{

double ratioOf(const Field& field, std::size_t bytes)
{
  return static_cast<double>(field.shape.bytes()) / static_cast<double>(bytes);
}

/// The GPU takes the whole field at once. A core takes one chunk after another in one workspace.
Result timeOurs(const Field& field, const Request& request, const std::string& name, Space space)
{
  using namespace pyramid;
  const Index bytes = field.shape.bytes();
  const Statistics statistics(
    { { std::make_shared<PlainSource>(field.components()) } }, field.shape, request, {});
  const Plan plan = Plan::of(statistics, request).value_or(Plan{});
  require(!plan.codings.empty(), "the coding of " + name);
  const Coding& coding = plan.codings.front();
  const Geometry geometry{ dimsOf(field.shape.size) };
  const Tiling tiles(
    field.shape.size, geometry.side(), space == Space::Device ? Index{ 1 } << 50 : 1);
  const Capacity capacity(coding, geometry, tiles[0].size);
  const Index extentCount = capacity.chunks + 1;

  const Mirror values(space, field.memory.get(), bytes);
  const Buffer workspace = allocateIn(space, capacity.encoderBytes);
  const Buffer coded = allocateIn(space, tiles.count() * capacity.codedBytes);
  const Buffer extents =
    allocateIn(space, tiles.count() * extentCount * Index{ sizeof(ChunkExtent) });
  const Buffer isDamaged = allocateIn(space, sizeof(std::uint32_t));
  const Buffer target = allocateIn(space, bytes);
  const auto chunksOf = [&](Index tile)
  {
    return CodedChunks{ static_cast<std::uint8_t*>(coded.get()) + tile * capacity.codedBytes,
      static_cast<ChunkExtent*>(extents.get()) + tile * extentCount,
      static_cast<std::uint32_t*>(isDamaged.get()) };
  };
  const auto encodeAll = [&]
  {
    for (Index tile = 0; tile < tiles.count(); ++tile)
    {
      const ChunkExtent empty{};
      testing::transfer(space, chunksOf(tile).extents + capacity.chunks, &empty, sizeof(empty));
      const View view = values.of(field.view()).crop(tiles[tile]);
      encode(coding, geometry, { view, view }, chunksOf(tile), workspace.get(), nullptr);
    }
  };
  const auto decodeAll = [&]
  {
    for (Index tile = 0; tile < tiles.count(); ++tile)
    {
      const View view = interleaved(target.get(), field.shape, space).front().crop(tiles[tile]);
      decode(coding, geometry, { view.size, view }, chunksOf(tile), workspace.get(), nullptr);
    }
  };
  const int repeats = space == Space::Device ? 15 : 5;
  Result result{ speedOf(bytes, repeats, encodeAll), speedOf(bytes, repeats, decodeAll) };

  const Field decoded(field.shape);
  testing::transfer(space, decoded.memory.get(), target.get(), bytes);
  requireBound(field, decoded, plan.bound, name);
  std::size_t used = 0;
  for (Index tile = 0; tile < tiles.count(); ++tile)
  {
    ChunkExtent end{};
    testing::transfer(space, &end, chunksOf(tile).extents + capacity.chunks, sizeof(end));
    used += end.offset;
  }
  result.ratio = ratioOf(field, used);
  return result;
}

/// Returns the best of each column over the variants.
Result timeCuSZp(const CuSZp& peer, const Field& field, float bound)
{
  const Index bytes = field.shape.bytes();
  const Mirror values(Space::Device, field.memory.get(), bytes);
  const Buffer stream = allocateIn(Space::Device, 2 * bytes);
  const Buffer decoded = allocateIn(Space::Device, 2 * bytes); // It writes whole tiles.
  Result best;
  for (const CuSZp::Variant variant : CuSZp::kVariants)
  {
    std::size_t coded = 0;
    const auto compress = [&]
    { coded = peer.compress(values.of(field.view()), stream.get(), bound, variant); };
    const auto decompress = [&]
    {
      peer.decompress(
        stream.get(), coded, bound, variant, interleaved(decoded.get(), field.shape).front());
    };
    best.encode = std::max(best.encode, speedOf(bytes, 5, compress));
    best.decode = std::max(best.decode, speedOf(bytes, 5, decompress));
    best.ratio = std::max(best.ratio, ratioOf(field, coded));
  }
  return best;
}

Result timeFsz(const Fsz& peer, const Field& field, float bound)
{
  const Index bytes = field.shape.bytes();
  const Mirror values(Space::Device, field.memory.get(), bytes);
  const Buffer stream =
    allocateIn(Space::Device, static_cast<Index>(peer.mostBytes(field.count())));
  const Buffer decoded = allocateIn(Space::Device, bytes);
  const std::shared_ptr<void> workspace = peer.workspace(field.count());
  Fsz::Coded coded{};
  const auto compress = [&]
  {
    coded = peer.compress(
      values.of(field.view()).data, stream.get(), field.count(), bound, workspace.get());
  };
  const auto decompress = [&]
  { peer.decompress(decoded.get(), stream.get(), field.count(), bound, coded, workspace.get()); };
  return { speedOf(bytes, 15, compress), speedOf(bytes, 15, decompress),
    ratioOf(field, coded.bytes) };
}

} // namespace

void printBoundOnDevice(const Field& field, const Request& request, const std::string& name,
  const BoundPeers& peers, double copySpeed)
{
  const Result ours = timeOurs(field, request, name, Space::Device);
  const double roof = copySpeed / (1 + 1 / ours.ratio);
  const auto bound = static_cast<float>(request.parameter);
  const bool isFloat = field.shape.type == ScalarType::Float32;
  const bool hasCuSZp = peers.cuSZp && isFloat && dimsOf(field.shape.size) == 3;
  if (hasCuSZp)
  {
    printRow(name + ", cuSZp", ours, timeCuSZp(*peers.cuSZp, field, bound), roof);
  }
  if (peers.fsz && isFloat)
  {
    printRow(name + ", FSZ", ours, timeFsz(*peers.fsz, field, bound), roof);
  }
  else if (!hasCuSZp)
  {
    printRow(name, ours, {}, roof);
  }
}

void printBoundOnOneCore(const Field& field, const Request& request, const std::string& name)
{
  printRow(name, timeOurs(field, request, name, Space::Host), {});
}

void requireBound(const Field& field, const Field& decoded, double bound, const std::string& name)
{
  std::atomic<bool> holds{ true };
  forEachRange(Backend::Cpu, field.count(), 1 << 20, {},
    [&](Index first, Index end, Stage& /*stage*/)
    {
      for (Index i = first; i < end; ++i)
      {
        if (!(std::abs(decoded.value(i) - field.value(i)) <= bound))
        {
          holds = false;
        }
      }
    });
  require(holds, "the bound of " + name);
}

} // namespace vkern::benchmark
