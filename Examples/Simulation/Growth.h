// A population that grows logistically from a seed, at each point on its own.
#pragma once

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <array>
#include <cstddef>
#include <vector>

#ifdef __CUDACC__
#define ON_EITHER_SIDE __host__ __device__
#else
#define ON_EITHER_SIDE
#endif

ON_EITHER_SIDE inline float grown(float density)
{
  return density + 0.125F * density * (1 - density);
}

/// One rank's part of the field. GrowthCpu.cxx keeps it on the host, and GrowthGpu.cu on the GPU.
class Growth
{
public:
  Growth(const std::vector<float>& seed, const std::array<int, 3>& size);
  ~Growth();
  Growth(const Growth&) = delete;
  Growth& operator=(const Growth&) = delete;

  /// The simulation refills one buffer.
  void step();

  /// Over that buffer, without a copy.
  vtkSmartPointer<vtkDataArray> array() const;

private:
  std::array<int, 3> size_;
  std::size_t count_;
  float* density_ = nullptr;
};
