#pragma once

#include "core/View.h"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace vkern::benchmark
{

/// A build of cuSZp, loaded at run time: a peer of Error Bound. It takes float32 in GPU memory.
class CuSZp
{
public:
  /// As a line or as a cube, and with plain or outlier coding.
  struct Variant
  {
    int dims;
    int mode;
  };
  static constexpr Variant kVariants[] = { { 1, 1 }, { 1, 2 }, { 3, 1 }, { 3, 2 } };

  explicit CuSZp(const std::string& path)
    : library_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))
  {
    if (!library_ || !dlsym(library_, "cuSZp_compress"))
    {
      throw std::runtime_error(path + " is not a cuSZp library");
    }
  }

  /// Returns the stream's bytes.
  std::size_t compress(const View& values, void* stream, float bound, Variant variant) const
  {
    std::size_t bytes = 0;
    call("cuSZp_compress", values, stream, &bytes, bound, variant);
    return bytes;
  }

  void decompress(
    void* stream, std::size_t bytes, float bound, Variant variant, const View& values) const
  {
    call("cuSZp_decompress", values, stream, bytes, bound, variant);
  }

private:
  struct Size
  {
    unsigned x, y, z;
  };

  template <class Bytes>
  void call(const char* name, const View& values, void* stream, Bytes bytes, float bound,
    Variant variant) const
  {
    using Function = void(void*, void*, std::size_t, Bytes, float, int, Size, int, int, void*);
    const auto [x, y, z] = values.size;
    reinterpret_cast<Function*>(dlsym(library_, name))(values.data, stream, product(values.size),
      bytes, bound, variant.dims,
      Size{ static_cast<unsigned>(x), static_cast<unsigned>(y), static_cast<unsigned>(z) }, 0,
      variant.mode, nullptr);
  }

  void* library_;
};

} // namespace vkern::benchmark
