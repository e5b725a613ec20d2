#include "Benchmark/ZfpRows.h"

#include "Benchmark/BoundRows.h"
#include "Support/Coded.h"

namespace vkern::benchmark
{

using testing::Field;
using testing::LibZfp;
using testing::Mirror;
using testing::Setting;
using zfp::Mode;
using zfp::StreamWord;

namespace
{

/// Blocks are independent, so slabs of them can be checked side by side.
Tiling slabsOf(const Field& field)
{
  return { field.shape.size, zfp::kBlockSide, 1 << 20 };
}

} // namespace

ZfpRows::ZfpRows(const std::vector<LibZfp>& peers, const Field& field, const zfp::Request& request,
  std::string name)
  : peers_(peers)
  , field_(field)
  , request_(request)
  , name_(std::move(name))
  , compressed_(request.mode == Mode::FixedRate ? zfp::CompressedPiece{} : compress(Backend::Auto))
  , setting_{ request.mode, request.parameter, dimsOf(field.shape.size) }
  , expectedValues_(field.shape)
{
  const Tiling slabs = slabsOf(field);
  forEachTile(Backend::Cpu, request.isBounded() ? 0 : slabs.count(), {},
    [&](Index slab, Stage& /*stage*/)
    {
      const auto stream = peers.front().encode(field.view().crop(slabs[slab]), setting_);
      peers.front().decode(stream, setting_, expectedValues_.view().crop(slabs[slab]));
      if (slab == 0)
      {
        expectedStart_.assign(stream.begin(), stream.end() - 1);
      }
    });
}

void ZfpRows::printOnDevice(double copySpeed) const
{
  const Result ours = timeOurs(Space::Device, 15);
  const Result peer = timeZfp(setting_, LibZfp::Execution::Cuda, Space::Device, 5);
  printRow(name_, ours, peer, copySpeed / (1 + 1 / ours.ratio));
}

void ZfpRows::printOnOneCore() const
{
  printRow(
    name_, timeOurs(Space::Host, 5), timeZfp(setting_, LibZfp::Execution::Serial, Space::Host, 1));
}

void ZfpRows::printFromHost() const
{
  const bool hasGpu = gpu::whyUnavailable().empty();
  const Result peer = hasGpu
    ? timeZfp({ Mode::FixedRate, 8, setting_.dims }, LibZfp::Execution::Cuda, Space::Host, 3)
    : Result{};
  for (const Backend backend : { Backend::Gpu, Backend::Cpu })
  {
    if (backend == Backend::Gpu && !hasGpu)
    {
      continue;
    }
    zfp::CompressedPiece result;
    Field decoded(field_.shape);
    const auto expand = [&]
    {
      decoded = Field(field_.shape);
      result.array->expand({ {}, field_.shape.size }, decoded.components(), backend);
    };
    const Result ours{ speedOf(field_.shape.bytes(), 7, [&] { result = compress(backend); }),
      speedOf(field_.shape.bytes(), 7, expand), ratioOf(result.array->storedBytes()) };
    request_.isBounded()
      ? requireBound(field_, decoded, result.bound, name_)
      : check(dynamic_cast<const zfp::CompressedArray&>(*result.array).stream(0), decoded);
    printRow(name_ + ", " + nameOf(backend), ours, peer);
  }
}

zfp::CompressedPiece ZfpRows::compress(Backend backend) const
{
  return zfp::compress(
    { { std::make_shared<PlainSource>(field_.components()) } }, request_, backend)
    .front();
}

void ZfpRows::check(const std::vector<StreamWord>& stream, const Field& decoded) const
{
  require(stream.size() > expectedStart_.size() &&
      std::equal(expectedStart_.begin(), expectedStart_.end(), stream.begin()),
    "the stream of " + name_);
  require(decoded.hasSameBits(expectedValues_), "the values of " + name_);
}

Result ZfpRows::timeOurs(Space space, int repeats) const
{
  const Index bytes = field_.shape.bytes();
  const Mirror values(space, field_.memory.get(), bytes);
  const View view = values.of(field_.view());
  const testing::Coded coded(view, { setting_.parametersFor(view.type) });
  Result result{ speedOf(bytes, repeats, [&] { coded.encode(view); }) };

  const Buffer target = testing::allocateIn(space, bytes);
  result.decode = speedOf(
    bytes, repeats, [&] { coded.decode(interleaved(target.get(), field_.shape, space).front()); });
  const Field decoded(field_.shape);
  testing::transfer(space, decoded.memory.get(), target.get(), bytes);
  const std::vector<StreamWord> stream = coded.stream();
  check(stream, decoded);
  result.ratio = ratioOf(
    compressed_.array ? compressed_.array->storedBytes() : 8 * static_cast<Index>(stream.size()));
  return result;
}

Result ZfpRows::timeZfp(
  const Setting& setting, LibZfp::Execution execution, Space space, int repeats) const
{
  const Index bytes = field_.shape.bytes();
  const Index words = LibZfp::mostWords(field_.view(), setting);
  Result best;
  for (const LibZfp& peer : peers_)
  {
    if (!peer.supports(execution))
    {
      continue;
    }
    const Mirror values(space, field_.memory.get(), bytes);
    const View view = values.of(field_.view());
    const Buffer memory = testing::allocateIn(space, 8 * words);
    auto* stream = static_cast<StreamWord*>(memory.get());
    Index coded = 0;
    const double encode = speedOf(
      bytes, repeats, [&] { coded = peer.encode(view, setting, stream, words, execution); });
    if (coded == 0)
    {
      continue;
    }
    best = { std::max(best.encode, encode), best.decode, ratioOf(coded) };
    // On the GPU the other modes need an index, which libzfp makes only on the CPU.
    if (execution == LibZfp::Execution::Serial || setting.mode == Mode::FixedRate)
    {
      best.decode = std::max(best.decode,
        speedOf(bytes, repeats, [&] { peer.decode(stream, words, setting, view, execution); }));
    }
  }
  return best;
}

} // namespace vkern::benchmark
