#include "Support/LibZfp.h"

#include <dlfcn.h>
#include <zfp.h>

#include <stdexcept>

#define ZFP(function) reinterpret_cast<decltype(&(function))>(dlsym(library_, #function))

namespace vkern::testing
{

/// libzfp's objects for one array and its stream.
class LibZfp::Call
{
public:
  Call(const LibZfp& zfp, const View& values, int dims, double rate, const void* memory,
    Index words, Execution execution)
    : library_(zfp.library_)
    , bits_(ZFP(stream_open)(const_cast<void*>(memory), words * sizeof(zfp::StreamWord)))
    , stream_(ZFP(zfp_stream_open)(bits_))
  {
    constexpr zfp_type kTypes[] = { zfp_type_int32, zfp_type_int64, zfp_type_float,
      zfp_type_double };
    field_.type = kTypes[static_cast<int>(values.type)];
    field_.data = values.data;
    field_.nx = values.size[0];
    field_.ny = dims > 1 ? values.size[1] : 0;
    field_.nz = dims > 2 ? values.size[2] : 0;
    field_.sx = values.stride[0];
    field_.sy = dims > 1 ? values.stride[1] : 0;
    field_.sz = dims > 2 ? values.stride[2] : 0;
    ZFP(zfp_stream_set_rate)(stream_, rate, field_.type, dims, zfp_false);
    ZFP(zfp_stream_set_execution)(stream_, static_cast<zfp_exec_policy>(execution));
  }

  ~Call()
  {
    ZFP(zfp_stream_close)(stream_);
    ZFP(stream_close)(bits_);
  }

  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  Index compress() { return checked(ZFP(zfp_compress)(stream_, &field_)); }
  void decompress() { checked(ZFP(zfp_decompress)(stream_, &field_)); }

private:
  static Index checked(std::size_t bytes)
  {
    if (bytes == 0)
    {
      throw std::runtime_error("libzfp refused the array");
    }
    return static_cast<Index>(bytes);
  }

  void* library_;
  bitstream* bits_;
  zfp_stream* stream_;
  zfp_field field_{};
};

LibZfp::LibZfp(const std::string& path)
  : library_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))
{
  if (!library_)
  {
    throw std::runtime_error(dlerror());
  }
  if (!ZFP(zfp_compress))
  {
    throw std::runtime_error(path + " is not a libzfp");
  }
}

bool LibZfp::supports(Execution execution) const
{
  zfp_stream* stream = ZFP(zfp_stream_open)(nullptr);
  const bool taken = ZFP(zfp_stream_set_execution)(stream, static_cast<zfp_exec_policy>(execution));
  ZFP(zfp_stream_close)(stream);
  return taken;
}

void LibZfp::encode(const View& values, int dims, double rate, zfp::StreamWord* stream, Index words,
  Execution execution) const
{
  Call(*this, values, dims, rate, stream, words, execution).compress();
}

void LibZfp::decode(const zfp::StreamWord* stream, Index words, int dims, double rate,
  const View& values, Execution execution) const
{
  Call(*this, values, dims, rate, stream, words, execution).decompress();
}

std::vector<zfp::StreamWord> LibZfp::encode(const View& values, int dims, double rate) const
{
  const auto mostBlockBits = static_cast<Index>(rate * zfp::valuesPerBlock(dims)) + 13;
  const Index room = product(zfp::blocksOf(values.size)) * mostBlockBits / zfp::kStreamWordBits + 1;
  std::vector<zfp::StreamWord> stream(room);
  const Index bytes =
    Call(*this, values, dims, rate, stream.data(), room, Execution::Serial).compress();
  stream.resize(ceilDiv(bytes, sizeof(zfp::StreamWord)));
  return stream;
}

} // namespace vkern::testing
