// The ranges of chunks and bricks that an array has when it comes from a file.
#include "Arrays/PlainArray.h"
#include "Arrays/vtkOnDemandArray.h"
#include "IO/Vkh5/Vkh5Dataset.h"
#include "encoding/EncodedSource.h"
#include "measure/BrickRanges.h"
#include "zfp/Compress.h"

#include <gtest/gtest.h>
#include <vtkDataArray.h>
#include <vtkDataArraySelection.h>
#include <vtkImageData.h>
#include <vtkPointData.h>

#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <random>

namespace vkern
{
namespace
{

constexpr Index3 kSize{ 64, 64, 256 };
constexpr Box kNoisy{ {}, { 64, 64, 192 } };
constexpr Box kConstant{ { 0, 0, 192 }, { 64, 64, 64 } };

/// Saves and opens three chunks of a noisy ramp from 0 to 3, and one of constant 1.
std::shared_ptr<const Source> savedRamp()
{
  std::mt19937 random(1);
  std::vector<float> values = generated(product(kSize),
    [&](Index place)
    {
      return place < product(kNoisy.size)
        ? std::ldexp(static_cast<float>(place + random() % 4096), -18)
        : 1;
    });
  const auto plain =
    std::make_shared<PlainSource>(interleaved(values.data(), { ScalarType::Float32, kSize }));
  const CompressedPiece piece = zfp::compress({ Piece{ plain } }, {}, Backend::Cpu).front();
  vtkNew<vtkImageData> image;
  image->SetDimensions(kSize[0], kSize[1], kSize[2]);
  image->GetPointData()->AddArray(newOnDemandArray(
    piece.source, piece.comparison.ranges, newEmptyArray(VTK_FLOAT, "v"), Backend::Cpu));

  const std::string path = testing::TempDir() + "ranges" + std::to_string(getpid()) + ".vkh5";
  std::ofstream(path).close(); // The writer fills a file that exists.
  vkh5::writeFile(path, image, {});
  vtkNew<vtkDataArraySelection> all;
  const auto opened = vkh5::File(path).read({ { all, all } }, {});
  std::filesystem::remove(path);
  return backingOf(vtkImageData::SafeDownCast(opened)->GetPointData()->GetArray("v")).source;
}

TEST(StoredRanges, HoldTheValuesOfEachBrickTightly)
{
  const auto array = savedRamp();
  const auto exact = measureBrickRanges(*array, 0, Backend::Cpu);
  const auto stored = asEncoded(array.get())->storedRanges(0);
  for (const Index brick : exact->bricks().touching(kNoisy))
  {
    const Interval inner = exact->in(exact->bricks()[brick]);
    const Interval outer = stored->in(exact->bricks()[brick]);
    ASSERT_TRUE(outer.lowest <= inner.lowest && outer.lowest > inner.lowest - 0.005);
    ASSERT_TRUE(outer.highest >= inner.highest && outer.highest < inner.highest + 0.005);
  }
}

TEST(StoredRanges, ATinyChunkHasThoseOfItsComponentUntilItIsDecoded)
{
  const auto array = savedRamp();
  const auto stored = asEncoded(array.get())->storedRanges(0);
  const Interval before = stored->in(kConstant);
  const Interval whole = rangesOf(*array).components[0].all;
  EXPECT_EQ(std::pair(before.lowest, before.highest), std::pair(whole.lowest, whole.highest));
  const Interval after = stored->in(kConstant);
  const Interval exact = measureBrickRanges(*array, 0, Backend::Cpu)->in(kConstant);
  EXPECT_EQ(std::pair(after.lowest, after.highest), std::pair(exact.lowest, exact.highest));
  EXPECT_LT(after.highest - after.lowest, 0.001);
}

} // namespace
} // namespace vkern
