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

std::atomic<std::int64_t> uploadedBytes{ 0 };
std::atomic<std::int64_t> downloadedBytes{ 0 };

/// Counts the device memory that this library holds, however it was allocated.
struct Account
{
  void* add(void* memory, std::size_t bytes)
  {
    const std::scoped_lock lock(mutex);
    held += sizes[memory] = static_cast<std::int64_t>(bytes);
    mostHeld = std::max(mostHeld, held);
    return memory;
  }

  void remove(void* memory)
  {
    const std::scoped_lock lock(mutex);
    held -= sizes[memory];
    sizes.erase(memory);
  }

  std::mutex mutex;
  std::unordered_map<void*, std::int64_t> sizes;
  std::int64_t held = 0;
  std::int64_t mostHeld = 0;
};

Account& account()
{
  static auto* const instance = new Account; // arrays may outlive static objects
  return *instance;
}

std::atomic<cudaMemPool_t> createdPool{ nullptr };

/// A pool of our own, because the settings of the default one are the application's.
cudaMemPool_t createPool()
{
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  check(cudaGetDevice(&properties.location.id), "choosing a GPU");
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "creating a pool of GPU memory");
  std::uint64_t kept = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
    "creating a pool of GPU memory");
  return createdPool = pool;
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
  const std::scoped_lock lock(account().mutex);
  return { uploadedBytes, downloadedBytes, account().held, account().mostHeld };
}

void* allocateDevice(std::size_t bytes)
{
  void* memory = nullptr;
  onOurGpu([&] { check(cudaMalloc(&memory, bytes), "allocating GPU memory"); });
  return account().add(memory, bytes);
}

void freeDevice(void* memory) noexcept
{
  account().remove(memory);
  freeOnOurGpu([&] { cudaFree(memory); });
}

Stream threadStream()
{
  return cudaStreamPerThread;
}

void* allocateStreamOrdered(std::size_t bytes)
{
  static cudaMemPool_t pool = createPool();
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, bytes, pool, threadStream()), "allocating GPU memory");
  return account().add(memory, bytes);
}

void freeStreamOrdered(void* memory) noexcept
{
  account().remove(memory);
  cudaFreeAsync(memory, threadStream());
}

void trimStreamOrdered() noexcept
{
  if (createdPool.load())
  {
    cudaStreamSynchronize(threadStream());
    cudaMemPoolTrimTo(createdPool, 0);
  }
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
  uploadedBytes += static_cast<std::int64_t>(bytes);
}

void download(void* to, const void* from, std::size_t bytes, Stream stream)
{
  copy(to, from, bytes, stream);
  downloadedBytes += static_cast<std::int64_t>(bytes);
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
