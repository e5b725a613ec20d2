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
  Call(const LibZfp& zfp, const View& values, const Setting& setting, const void* memory,
    Index words, Execution execution)
    : library_(zfp.library_)
    , bits_(ZFP(stream_open)(const_cast<void*>(memory), words * sizeof(zfp::StreamWord)))
    , stream_(ZFP(zfp_stream_open)(bits_))
  {
    const auto [mode, parameter, dims] = setting;
    constexpr std::array kTypes{ zfp_type_int32, zfp_type_int64, zfp_type_float, zfp_type_double };
    field_.type = kTypes.at(static_cast<int>(values.type));
    field_.data = values.data;
    field_.nx = values.size[0];
    field_.ny = dims > 1 ? values.size[1] : 0;
    field_.nz = dims > 2 ? values.size[2] : 0;
    field_.sx = values.stride[0];
    field_.sy = dims > 1 ? values.stride[1] : 0;
    field_.sz = dims > 2 ? values.stride[2] : 0;
    switch (mode)
    {
      case zfp::Mode::FixedRate:
        ZFP(zfp_stream_set_rate)(stream_, parameter, field_.type, dims, zfp_false);
        break;
      case zfp::Mode::FixedPrecision:
        ZFP(zfp_stream_set_precision)(stream_, static_cast<unsigned>(parameter));
        break;
      case zfp::Mode::Lossless:
        ZFP(zfp_stream_set_reversible)(stream_);
        break;
      default:
        ZFP(zfp_stream_set_accuracy)(stream_, parameter);
    }
    ZFP(zfp_stream_set_execution)(stream_, static_cast<zfp_exec_policy>(execution));
  }

  ~Call()
  {
    ZFP(zfp_stream_close)(stream_);
    ZFP(stream_close)(bits_);
  }

  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  Index compress() { return static_cast<Index>(ZFP(zfp_compress)(stream_, &field_)); }
  Index decompress() { return static_cast<Index>(ZFP(zfp_decompress)(stream_, &field_)); }

private:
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

Index LibZfp::encode(const View& values, const Setting& setting, zfp::StreamWord* stream,
  Index words, Execution execution) const
{
  return Call(*this, values, setting, stream, words, execution).compress();
}

Index LibZfp::decode(const zfp::StreamWord* stream, Index words, const Setting& setting,
  const View& values, Execution execution) const
{
  return Call(*this, values, setting, stream, words, execution).decompress();
}

std::vector<zfp::StreamWord> LibZfp::encode(const View& values, const Setting& setting) const
{
  std::vector<zfp::StreamWord> stream(mostWords(values, setting));
  stream.resize(
    ceilDiv(encode(values, setting, stream.data(), static_cast<Index>(stream.size())), 8));
  return stream;
}

void LibZfp::decode(
  const std::vector<zfp::StreamWord>& stream, const Setting& setting, const View& values) const
{
  decode(stream.data(), static_cast<Index>(stream.size()), setting, values);
}

Index LibZfp::mostWords(const View& values, const Setting& setting)
{
  const double rate =
    setting.mode == zfp::Mode::FixedRate ? setting.parameter : 8 * sizeOf(values.type) + 1;
  const auto blockBits = static_cast<Index>(rate * zfp::valuesPerBlock(setting.dims)) + 20;
  return product(zfp::blocksOf(values.size)) * blockBits / zfp::kStreamWordBits + 2;
}

zfp::Parameters Setting::parametersFor(ScalarType type) const
{
  return zfp::parametersOf(mode, parameter, type, dims);
}

} // namespace vkern::testing
