// What the fuzz targets share. See docs/building.md.
#pragma once

#include "source/Source.h"
#include "zfp/stream/StreamParser.h"

#include <algorithm>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count);

namespace vkern::fuzzing
{

/// Gives zeros once it runs out.
class Input
{
public:
  Input(const std::uint8_t* bytes, std::size_t count)
    : next_(bytes)
    , left_(static_cast<Index>(count))
  {
  }

  bool isEmpty() const { return left_ == 0; }
  Index left() const { return left_; }

  void take(void* to, Index count)
  {
    const Index taken = std::min(count, left_);
    std::fill_n(static_cast<std::uint8_t*>(to), count, 0);
    std::copy_n(next_, taken, static_cast<std::uint8_t*>(to));
    next_ += taken;
    left_ -= taken;
  }

  template <class T>
  T take()
  {
    T value{};
    take(&value, sizeof(T));
    return value;
  }

  int below(Index limit)
  {
    return static_cast<int>(
      (limit > 256 ? take<std::uint16_t>() : take<std::uint8_t>()) % std::max<Index>(limit, 1));
  }

  PaddedBytes stream(Index count)
  {
    PaddedBytes bytes(count);
    take(bytes.data(), count);
    return bytes;
  }

private:
  const std::uint8_t* next_;
  Index left_;
};

/// Of a large array, a corner.
inline void decodeSome(const Source& source)
{
  const Box box = Box{ {}, { 300, 20, 20 } }.intersection({ {}, source.shape().size });
  const Shape shape = source.shape().withSize(box.size);
  source.expand(box, interleaved(allocate(shape.bytes()).get(), shape), Backend::Cpu);
}

} // namespace vkern::fuzzing
