#include "Benchmark/ZfpRows.h"

#include "Support/Mirror.h"
#include "zfp/CompressedArray.h"

namespace vkern::benchmark
{

using testing::Field;
using testing::LibZfp;
using testing::Mirror;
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

} // namespace

struct ZfpRows::Coder
{
  std::function<void(const View&, StreamWord*)> encode;
  std::function<void(const StreamWord*, const View&)> decode;
};

ZfpRows::ZfpRows(
  const std::vector<LibZfp>& peers, const Field& field, double rate, std::string name)
  : peers_(peers)
  , field_(field)
  , name_(std::move(name))
  , dims_(field.shape.size[2] > 1 ? 3
        : field.shape.size[1] > 1 ? 2
                                  : 1)
  , rate_(rate)
  , expectedValues_(field.shape)
{
  // Slabs whose streams are whole words, which serial libzfp can code side by side.
  const auto parameters = zfp::Parameters::fixedRate(rate, field.shape.type, dims_);
  const Index3 size = field.shape.size;
  const int axis = dims_ - 1;
  Index3 slab = size;
  for (slab[axis] = zfp::kBlockSide;
    parameters.streamBits(slab) % zfp::kStreamWordBits != 0 || product(slab) < 1000000;)
  {
    slab[axis] *= 2;
  }
  expectedStream_.resize(parameters.streamWords(size));
  forEachTile(Backend::Cpu, ceilDiv(size[axis], slab[axis]), {},
    [&](Index index, Stage& /*stage*/)
    {
      Box box{ {}, slab };
      box.origin[axis] = index * slab[axis];
      box.size[axis] = std::min(slab[axis], size[axis] - box.origin[axis]);
      StreamWord* stream = &expectedStream_[index * parameters.streamWords(slab)];
      const Index words = parameters.streamWords(box.size);
      peers.front().encode(field.view().crop(box), dims_, rate, stream, words);
      peers.front().decode(stream, words, dims_, rate, expectedValues_.view().crop(box));
    });
}

void ZfpRows::printOnDevice(double copySpeed) const
{
  const auto streamBytes = static_cast<double>(expectedStream_.size() * sizeof(StreamWord));
  const double roof = copySpeed / (1 + streamBytes / static_cast<double>(field_.shape.bytes()));
  printRow(
    name_, timeOurs(Space::Device, 15), timePeers(LibZfp::Execution::Cuda, Space::Device, 5), roof);
}

void ZfpRows::printOnOneCore() const
{
  printRow(name_, timeOurs(Space::Host, 5), timePeers(LibZfp::Execution::Serial, Space::Host, 1));
}

void ZfpRows::printFromHost() const
{
  const bool hasGpu = gpu::whyUnavailable().empty();
  const Speeds peer = hasGpu ? timePeers(LibZfp::Execution::Cuda, Space::Host, 3) : Speeds{};
  const PlainSource source(field_.components());
  for (const Backend backend : { Backend::Gpu, Backend::Cpu })
  {
    if (backend == Backend::Gpu && !hasGpu)
    {
      continue;
    }
    zfp::Compression result;
    Field decoded(field_.shape);
    const auto compress = [&] { result = zfp::compress(source, rate_, backend); };
    const auto expand = [&]
    {
      decoded = Field(field_.shape);
      result.array->expand({ {}, field_.shape.size }, decoded.components(), backend);
    };
    const Speeds ours{ gigabytesPerSecond(field_.shape.bytes(), 5, compress),
      gigabytesPerSecond(field_.shape.bytes(), 5, expand) };
    require(
      std::equal(expectedStream_.begin(), expectedStream_.end(), result.array->stream(0).words()) &&
        decoded.hasSameBits(expectedValues_),
      name_);
    printRow(name_ + ", " + nameOf(backend), ours, peer);
  }
}

Speeds ZfpRows::time(const Coder& coder, Space space, int repeats, bool isChecked) const
{
  const Index bytes = field_.shape.bytes();
  const auto streamBytes = static_cast<Index>(expectedStream_.size() * sizeof(StreamWord));
  const Buffer stream = allocate(streamBytes + 8); // cuZFP reads one word ahead
  const Mirror values(space, field_.memory.get(), bytes);
  const Mirror words(space, stream.get(), streamBytes + 8);
  const auto speedOf = [&](auto call)
  {
    return gigabytesPerSecond(bytes, repeats,
      [&]
      {
        call();
        waitForDevice();
      });
  };
  // Decoding overwrites the values, so a value left out shows as an original among decoded ones.
  const View view = values.of(field_.view());
  const Speeds speeds{ speedOf([&] { coder.encode(view, words.as<StreamWord>()); }),
    speedOf([&] { coder.decode(words.as<StreamWord>(), view); }) };
  if (isChecked)
  {
    const Field decoded(field_.shape);
    values.fetchTo(decoded.memory.get());
    words.fetch();
    require(std::memcmp(stream.get(), expectedStream_.data(), streamBytes) == 0,
      "the stream of " + name_);
    require(decoded.hasSameBits(expectedValues_), "the values of " + name_);
  }
  return speeds;
}

Speeds ZfpRows::timePeers(LibZfp::Execution execution, Space space, int repeats) const
{
  const auto words = static_cast<Index>(expectedStream_.size());
  Speeds best;
  for (const LibZfp& peer : peers_)
  {
    if (peer.supports(execution))
    {
      const Coder coder{ [&](const View& values, StreamWord* stream)
        { peer.encode(values, dims_, rate_, stream, words, execution); },
        [&](const StreamWord* stream, const View& values)
        { peer.decode(stream, words, dims_, rate_, values, execution); } };
      const Speeds speeds = time(coder, space, repeats, false);
      best = { std::max(best.encode, speeds.encode), std::max(best.decode, speeds.decode) };
    }
  }
  return best;
}

Speeds ZfpRows::timeOurs(Space space, int repeats) const
{
  const auto parameters = zfp::Parameters::fixedRate(rate_, field_.shape.type, dims_);
  const Coder coder{ [&](const View& values, StreamWord* stream)
    { zfp::encode(values, parameters, stream); }, [&](const StreamWord* stream, const View& values)
    { zfp::decode(stream, 0, parameters, values); } };
  return time(coder, space, repeats, true);
}

double measureCopySpeed()
{
  if constexpr (gpu::kBuilt)
  {
    constexpr Index kBytes = Index{ 1 } << 30;
    const Buffer from = borrow(MemoryKind::Device, kBytes);
    const Buffer to = borrow(MemoryKind::Device, kBytes);
    return gigabytesPerSecond(2 * kBytes, 15,
      [&]
      {
        gpu::copy(to.get(), from.get(), kBytes, nullptr);
        waitForDevice();
      });
  }
  return 0;
}

} // namespace vkern::benchmark
