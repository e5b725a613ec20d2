#include "exec/Gpu.h"

#include "core/Error.h"
#include "exec/CudaStatus.h"
#include "exec/Machine.h"
#include "exec/Threads.h"

#include <cuda_runtime_api.h>

#include <atomic>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace vkern::gpu
{
namespace
{

constexpr int kOldestCapability = 75; // Turing

struct Device
{
  int ordinal = 0;
  std::int64_t freeBytes = 0;
  std::string name;
  std::string problem;
};

std::atomic<int> adoptedOrdinal{ -1 };

Device start()
{
  Device device;
  try
  {
    int count = 0;
    const cudaError_t found = cudaGetDeviceCount(&count);
    if (found == cudaErrorInsufficientDriver)
    {
      throw DeviceError("no NVIDIA driver for CUDA " + std::to_string(CUDART_VERSION / 1000) +
        " or later is installed");
    }
    check(found, "looking for a GPU");
    check(cudaGetDevice(&device.ordinal), "choosing a GPU");
    const Neighbours neighbours = neighboursOnMachine();
    const int chosen = device.ordinal != 0 ? device.ordinal : neighbours.own % count;
    device.ordinal = adoptedOrdinal >= 0 ? adoptedOrdinal.load() : chosen;
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device.ordinal), "querying the GPU");
    device.name = properties.name;
    if (10 * properties.major + properties.minor < kOldestCapability)
    {
      throw DeviceError(std::string("the ") + properties.name + " is older than Turing");
    }
    launch(
      [&]
      {
        std::size_t free = 0;
        std::size_t all = 0;
        check(cudaSetDevice(device.ordinal), "starting the GPU");
        check(cudaMemGetInfo(&free, &all), "starting the GPU");
        device.freeBytes = static_cast<std::int64_t>(free) / ceilDiv(neighbours.count, count);
      })
      .get();
  }
  catch (const DeviceError& error)
  {
    device.problem = error.what();
  }
  return device;
}

std::atomic<bool> started{ false };

const Device& device()
{
  static const Device instance = start();
  started = true;
  return instance;
}

/// A call on a thread with another GPU would make a context there.
template <class Call>
void onOurGpu(Call call)
{
  isThreadBound() ? call() : launch([&] { bindThread(), call(); }).get();
}

/// Memory that cannot be freed has gone with the GPU.
template <class Call>
void freeOnOurGpu(Call call) noexcept
{
  try
  {
    onOurGpu(call);
  }
  catch (const std::exception&)
  {
    cudaGetLastError();
  }
}

struct Account
{
  std::mutex mutex;
  std::unordered_map<void*, std::int64_t> sizes;
  Usage usage;
};

void withAccount(const std::function<void(Account&)>& change)
{
  static auto* const account = new Account; // arrays may outlive static objects
  const std::scoped_lock lock(account->mutex);
  change(*account);
}

std::mutex streamMutex;
std::vector<Stream> idleStreams;

} // namespace

const std::string& whyUnavailable()
{
  return device().problem;
}

bool isStarted()
{
  return started;
}

const std::string& name()
{
  return device().name;
}

void bindThread()
{
  check(cudaSetDevice(device().ordinal), "choosing a GPU");
}

bool isThreadBound()
{
  int current = 0;
  check(cudaGetDevice(&current), "choosing a GPU");
  return current == device().ordinal;
}

void adopt(const void* memory, Stream producer)
{
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, memory), "looking for the array's GPU");
  if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged)
  {
    throw InputError("the pointer is none to GPU memory");
  }
  adoptedOrdinal = attributes.device;
  if (!whyUnavailable().empty())
  {
    throw DeviceError(whyUnavailable());
  }
  if (attributes.device != device().ordinal)
  {
    throw InputError("the array lies on GPU " + std::to_string(attributes.device) +
      ", but this process already uses GPU " + std::to_string(device().ordinal));
  }
  synchronize(producer);
}

std::int64_t freeBytesAtStart()
{
  return device().freeBytes;
}

Usage usage()
{
  Usage found;
  withAccount([&](const Account& account) { found = account.usage; });
  return found;
}

void* allocateDevice(std::size_t bytes)
{
  void* memory = nullptr;
  onOurGpu([&] { check(cudaMalloc(&memory, bytes), "allocating GPU memory"); });
  withAccount(
    [&](Account& account)
    {
      account.usage.held += account.sizes[memory] = static_cast<std::int64_t>(bytes);
      account.usage.mostHeld = std::max(account.usage.mostHeld, account.usage.held);
    });
  return memory;
}

void freeDevice(void* memory) noexcept
{
  withAccount(
    [&](Account& account)
    {
      account.usage.held -= account.sizes[memory];
      account.sizes.erase(memory);
    });
  freeOnOurGpu([&] { cudaFree(memory); });
}

void* allocatePinned(std::size_t bytes)
{
  void* memory = nullptr;
  onOurGpu([&] { check(cudaMallocHost(&memory, bytes), "allocating pinned memory"); });
  return memory;
}

void freePinned(void* memory) noexcept
{
  freeOnOurGpu([&] { cudaFreeHost(memory); });
}

Stream acquireStream()
{
  const std::scoped_lock lock(streamMutex);
  Stream stream = nullptr;
  if (idleStreams.empty())
  {
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    return stream;
  }
  stream = idleStreams.back();
  idleStreams.pop_back();
  return stream;
}

void releaseStream(Stream stream) noexcept
{
  cudaStreamSynchronize(stream);
  const std::scoped_lock lock(streamMutex);
  idleStreams.push_back(stream);
}

void copy(void* to, const void* from, std::size_t bytes, Stream stream)
{
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying to or from the GPU");
}

void upload(void* to, const void* from, std::size_t bytes, Stream stream)
{
  copy(to, from, bytes, stream);
  withAccount(
    [&](Account& account) { account.usage.uploaded += static_cast<std::int64_t>(bytes); });
}

void download(void* to, const void* from, std::size_t bytes, Stream stream)
{
  copy(to, from, bytes, stream);
  withAccount(
    [&](Account& account) { account.usage.downloaded += static_cast<std::int64_t>(bytes); });
}

void clear(void* memory, std::size_t bytes, Stream stream)
{
  check(cudaMemsetAsync(memory, 0, bytes, stream), "clearing GPU memory");
}

void synchronize(Stream stream)
{
  check(cudaStreamSynchronize(stream), "running on the GPU");
}

void checkLaunch(const char* kernel)
{
  check(cudaGetLastError(), kernel);
}

} // namespace vkern::gpu
