#include "Benchmark/ZfpRows.h"

#include "Support/Coded.h"

#include <atomic>
#include <cmath>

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

void waitForDevice()
{
  if constexpr (gpu::kBuilt)
  {
    if (gpu::isStarted() && gpu::whyUnavailable().empty())
    {
      gpu::synchronize(nullptr);
    }
  }
}

template <class Call>
double speedOf(Index bytes, int repeats, Call call)
{
  return gigabytesPerSecond(bytes, repeats,
    [&]
    {
      call();
      waitForDevice();
    });
}

/// Blocks are independent, so slabs of them can be checked side by side.
Tiling slabsOf(const Field& field)
{
  return { field.shape.size, zfp::kBlockSide, 1 << 20 };
}

void printRow(const std::string& input, const Result& ours, const Result& peer, double roof = 0)
{
  std::printf("| %s |", input.c_str());
  for (const auto direction : { &Result::encode, &Result::decode })
  {
    printCell(ours.*direction);
    printCell(peer.*direction);
    printCell(peer.*direction > 0 ? ours.*direction / peer.*direction : 0, "x");
  }
  printCell(ours.ratio);
  printCell(peer.ratio);
  roof > 0 ? std::printf(" %.0f%%, %.0f%% |\n", 100 * ours.encode / roof, 100 * ours.decode / roof)
           : std::printf(" |\n");
  std::fflush(stdout);
}

} // namespace

ZfpRows::ZfpRows(
  const Peers& peers, const Field& field, const zfp::Request& request, std::string name)
  : peers_(peers)
  , field_(field)
  , request_(request)
  , name_(std::move(name))
  , compressed_(request.mode == Mode::FixedRate ? zfp::CompressedPiece{} : compress(Backend::Auto))
  , setting_{ request.mode, request.parameter, zfp::dimsOf(field.shape.size) }
  , expectedValues_(field.shape)
{
  if (request.mode == Mode::ErrorBound)
  {
    setting_.parameter =
      compressed_.array->coding(0).guarantee.value_or(zfp::ErrorGuarantee{}).bound;
    return;
  }
  const Tiling slabs = slabsOf(field);
  forEachTile(Backend::Cpu, slabs.count(), {},
    [&](Index slab, Stage& /*stage*/)
    {
      const auto stream = peers.zfp.front().encode(field.view().crop(slabs[slab]), setting_);
      peers.zfp.front().decode(stream, setting_, expectedValues_.view().crop(slabs[slab]));
      if (slab == 0)
      {
        expectedStart_.assign(stream.begin(), stream.end() - 1);
      }
    });
}

void ZfpRows::printOnDevice(double copySpeed) const
{
  const Result ours = timeOurs(Space::Device, 15);
  const Result peer = request_.mode == Mode::ErrorBound
    ? timeCuSZp()
    : timeZfp(setting_, LibZfp::Execution::Cuda, Space::Device, 5);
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
    check(result.array->stream(0), decoded);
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
  if (request_.mode != Mode::ErrorBound)
  {
    require(stream.size() > expectedStart_.size() &&
        std::equal(expectedStart_.begin(), expectedStart_.end(), stream.begin()),
      "the stream of " + name_);
    require(decoded.hasSameBits(expectedValues_), "the values of " + name_);
    return;
  }
  constexpr Index kStretch = 1 << 20;
  std::atomic<bool> holds{ true };
  forEachTile(Backend::Cpu, ceilDiv(field_.count(), kStretch), {},
    [&](Index stretch, Stage& /*stage*/)
    {
      for (Index i = stretch * kStretch; i < std::min((stretch + 1) * kStretch, field_.count());
        ++i)
      {
        if (!(std::abs(decoded.value(i) - field_.value(i)) <= setting_.parameter))
        {
          holds = false;
        }
      }
    });
  require(holds, "the bound of " + name_);
}

Result ZfpRows::timeOurs(Space space, int repeats) const
{
  const Index bytes = field_.shape.bytes();
  const Mirror values(space, field_.memory.get(), bytes);
  const View view = values.of(field_.view());
  const testing::Coded coded(view,
    request_.mode == Mode::ErrorBound ? compressed_.array->coding(0)
                                      : zfp::Coding{ setting_.parametersFor(view.type) });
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
  for (const LibZfp& peer : peers_.zfp)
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

Result ZfpRows::timeCuSZp() const
{
  Result best;
  if (!peers_.cuSZp || field_.shape.type != ScalarType::Float32 || setting_.dims != 3)
  {
    return best;
  }
  const Index bytes = field_.shape.bytes();
  const auto bound = static_cast<float>(setting_.parameter);
  const Mirror values(Space::Device, field_.memory.get(), bytes);
  const Buffer stream = testing::allocateIn(Space::Device, 2 * bytes);
  const Buffer decoded = testing::allocateIn(Space::Device, 2 * bytes); // it writes whole tiles
  for (const CuSZp::Variant variant : CuSZp::kVariants)
  {
    std::size_t coded = 0;
    const auto compress = [&]
    { coded = peers_.cuSZp->compress(values.of(field_.view()), stream.get(), bound, variant); };
    const auto decompress = [&]
    {
      peers_.cuSZp->decompress(
        stream.get(), coded, bound, variant, interleaved(decoded.get(), field_.shape).front());
    };
    best.encode = std::max(best.encode, speedOf(bytes, 5, compress));
    best.decode = std::max(best.decode, speedOf(bytes, 5, decompress));
    best.ratio = std::max(best.ratio, ratioOf(static_cast<Index>(coded)));
  }
  return best;
}

} // namespace vkern::benchmark
