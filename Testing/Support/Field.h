// Generates and reads the inputs of the tests and the benchmark.
#pragma once

#include "core/View.h"
#include "exec/Memory.h"

#include <filesystem>

namespace vkern::testing
{

/// Owns an interleaved array in host memory. Its values start uninitialised.
struct Field
{
  explicit Field(const Shape& fieldShape)
    : shape(fieldShape)
    , memory(allocate(shape.bytes()))
  {
  }

  Components components() const { return interleaved(memory.get(), shape); }
  View view() const { return components().front(); }
  Index count() const { return product(shape.size) * shape.components; }
  double value(Index index) const;
  void set(Index index, double value) const;
  bool hasSameBits(const Field& other) const;

  Shape shape;
  Buffer memory;
};

enum class Pattern : std::uint8_t
{
  Smooth,
  Turbulent, // octaves of noise whose spectrum falls as Kolmogorov's
  Noise,
  MostlyZero,
  Spiky, // magnitudes over twenty decades, side by side
  Steps  // constant but for a few jumps
};
inline constexpr int kPatternCount = 6;

/// Generates values with a magnitude of about 1. For integer types they are scaled to the range
/// that ZFP accepts.
Field generate(const Shape& shape, Pattern pattern, std::uint64_t seed);

/// Reads a little-endian raw volume with a detached NRRD header. 16-bit values are widened to 32
/// bits.
Field readNrrd(const std::filesystem::path& header);

} // namespace vkern::testing
