#pragma once

#include "Support/Field.h"
#include "pyramid/PyramidArray.h"
#include "zfp/Compress.h"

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

inline std::string describe(const Shape& shape, zfp::Mode mode, double parameter)
{
  return (::testing::Message() << "type " << static_cast<int>(shape.type) << ", size "
                               << shape.size[0] << 'x' << shape.size[1] << 'x' << shape.size[2]
                               << ", " << shape.components << " components, mode "
                               << static_cast<int>(mode) << " at " << parameter)
    .GetString();
}

inline Field expand(const Source& source, Backend backend)
{
  Field field(source.shape());
  EXPECT_EQ(source.expand({ {}, field.shape.size }, field.components(), backend), backend);
  return field;
}

inline const zfp::CompressedArray& zfpOf(const CompressedPiece& piece)
{
  return dynamic_cast<const zfp::CompressedArray&>(*piece.array);
}

/// Returns the coded bytes of the first component, in either encoding.
inline std::string codedBytesOf(const CompressedPiece& piece)
{
  const auto* pyramid = dynamic_cast<const pyramid::PyramidArray*>(piece.array.get());
  if (!pyramid)
  {
    const std::vector<zfp::StreamWord> words = zfpOf(piece).stream(0);
    return { reinterpret_cast<const char*>(words.data()), words.size() * sizeof(words[0]) };
  }
  std::string bytes;
  for (Index chunk = 0; chunk < pyramid->chunks().count(); ++chunk)
  {
    const pyramid::ChunkBytes coded = pyramid->store().read(0, chunk, 0);
    bytes.append(coded.data, coded.data + coded.count);
  }
  return bytes;
}

inline zfp::CompressedPiece compress(
  const Field& field, const zfp::Request& request, Backend backend, Blanks blanks = {})
{
  return zfp::compress(
    { Piece::whole(std::make_shared<PlainSource>(field.components()), blanks) }, request, backend)
    .front();
}

} // namespace vkern::testing

#define VKERN_TEST_ON_BOTH_BACKENDS(Suite)                                                         \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values(Backend::Cpu, Backend::Gpu),                 \
    [](const auto& test) { return nameOf(test.param); })
