#pragma once

#include "core/View.h"

#include <dlfcn.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace vkern::benchmark
{

/// A build of FSZ, loaded at run time: a peer of Error Bound. It takes float32 in GPU memory.
class Fsz
{
public:
  struct Coded
  {
    std::size_t bytes, tiles, offset;
  };

  explicit Fsz(const std::string& path)
    : library_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))
  {
    if (!library_ || !dlsym(library_, "fsz_compress"))
    {
      throw std::runtime_error(path + " is not an FSZ library");
    }
  }

  std::size_t mostBytes(std::size_t count) const
  {
    return call<std::size_t>("fsz_max_compressed_bytes", count);
  }

  std::shared_ptr<void> workspace(std::size_t count) const
  {
    void* made = nullptr;
    call<int>("fsz_workspace_create", &made, count);
    return { made, [this](void* used) { call<void>("fsz_workspace_destroy", used); } };
  }

  Coded compress(void* values, void* stream, std::size_t count, float bound, void* workspace) const
  {
    Coded coded{};
    call<int>("fsz_compress", values, stream, count, bound, workspace, nullptr, &coded);
    return coded;
  }

  void decompress(void* values, void* stream, std::size_t count, float bound, const Coded& coded,
    void* workspace) const
  {
    call<int>("fsz_decompress", values, stream, count, bound, &coded, workspace, nullptr);
  }

private:
  template <class Result, class... Arguments>
  Result call(const char* name, Arguments... arguments) const
  {
    return reinterpret_cast<Result (*)(Arguments...)>(dlsym(library_, name))(arguments...);
  }

  void* library_;
};

} // namespace vkern::benchmark
