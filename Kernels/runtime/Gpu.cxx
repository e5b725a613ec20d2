#include "runtime/Gpu.h"

#include "runtime/Error.h"

#include <cuda_runtime_api.h>

#include <atomic>
#include <mutex>
#include <vector>

namespace vkern::gpu
{
namespace
{

constexpr int kOldestCapability = 75; // Turing

void check(cudaError_t status, const char* action)
{
  if (status != cudaSuccess)
  {
    cudaGetLastError(); // or the next launch would be blamed
    throw DeviceError(std::string(action) + " failed: " + cudaGetErrorString(status));
  }
}

struct Device
{
  int ordinal = 0;
  std::string name;
  std::string problem;
};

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
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device.ordinal), "querying the GPU");
    device.name = properties.name;
    if (10 * properties.major + properties.minor < kOldestCapability)
    {
      throw DeviceError(std::string("the ") + properties.name + " is older than Turing");
    }
    check(cudaFree(nullptr), "starting the GPU");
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

void* allocateDevice(std::size_t bytes)
{
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocating GPU memory");
  return memory;
}

void freeDevice(void* memory) noexcept
{
  cudaFree(memory);
}

void* allocatePinned(std::size_t bytes)
{
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "allocating pinned memory");
  return memory;
}

void freePinned(void* memory) noexcept
{
  cudaFreeHost(memory);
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
