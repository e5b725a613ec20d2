#pragma once

#include "runtime/Backend.h"
#include "runtime/Gpu.h"
#include "runtime/View.h"

#include <gtest/gtest.h>

#include <random>

namespace vkern::testing
{

/// A suite that runs on both back ends, and skips the GPU where there is none.
class BackendTest : public ::testing::TestWithParam<Backend>
{
protected:
  void SetUp() override
  {
    if (GetParam() == Backend::Gpu && !gpu::whyUnavailable().empty())
    {
      GTEST_SKIP() << gpu::whyUnavailable();
    }
  }

  static Space space() { return GetParam() == Backend::Gpu ? Space::Device : Space::Host; }

  /// From `lowest` to `highest`, both included, and the same in every run.
  int draw(int lowest, int highest)
  {
    return lowest + static_cast<int>(random() % (highest - lowest + 1));
  }

  std::mt19937_64 random{ 2027 };
};

inline constexpr ScalarType kAllTypes[] = { ScalarType::Int32, ScalarType::Int64,
  ScalarType::Float32, ScalarType::Float64 };

inline std::string describe(const Shape& shape, double rate)
{
  return (::testing::Message() << "type " << static_cast<int>(shape.type) << ", size "
                               << shape.size[0] << 'x' << shape.size[1] << 'x' << shape.size[2]
                               << ", " << shape.components << " components, rate " << rate)
    .GetString();
}

} // namespace vkern::testing

#define VKERN_TEST_ON_BOTH_BACKENDS(Suite)                                                         \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values(Backend::Cpu, Backend::Gpu),                 \
    [](const auto& test) { return nameOf(test.param); })
