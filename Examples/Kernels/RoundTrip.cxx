// Compresses an array within an error bound and expands it again, without ParaView.
#include <zfp/Compress.h>

#include <cmath>
#include <cstdio>

int main()
try
{
  const vkern::Shape shape{ vkern::ScalarType::Float32, { 64, 64, 64 } };
  std::vector<float> values(vkern::product(shape.size));
  for (std::size_t index = 0; index < values.size(); ++index)
  {
    values[index] = std::sin(1e-4F * static_cast<float>(index));
  }

  vkern::zfp::Request request;
  request.parameter = 1e-3;
  request.isRelative = false;
  const auto source =
    std::make_shared<vkern::PlainSource>(vkern::interleaved(values.data(), shape));
  const auto compressed =
    vkern::zfp::compress({ { source } }, request, vkern::Backend::Auto).front().array;

  std::vector<float> expanded(values.size());
  compressed->expand(
    { {}, shape.size }, vkern::interleaved(expanded.data(), shape), vkern::Backend::Auto);

  float error = 0;
  for (std::size_t index = 0; index < values.size(); ++index)
  {
    error = std::max(error, std::abs(expanded[index] - values[index]));
  }
  std::printf("ratio %.1f, largest error %g\n",
    static_cast<double>(shape.bytes()) / static_cast<double>(compressed->storedBytes()), error);
}
catch (const std::exception& error)
{
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
