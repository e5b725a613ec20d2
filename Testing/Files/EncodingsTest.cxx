// An encoding that the table of Vkh5Encodings.h lacks is an error, in memory and in a file.
#include "Arrays/PlainArray.h"
#include "Arrays/vtkOnDemandArray.h"
#include "IO/Vkh5/Vkh5Dataset.h"
#include "IO/Vkh5/Vkh5Root.h"
#include "encoding/EncodedSource.h"

#include <gtest/gtest.h>
#include <vtkDataArray.h>
#include <vtkDataArraySelection.h>
#include <vtkImageData.h>
#include <vtkPointData.h>

#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace vkern
{
namespace
{

/// Decodes to zeros.
class UnlistedSource : public EncodedSource
{
public:
  using EncodedSource::EncodedSource;

  std::string_view encoding() const override { return "Wavelets"; }
  Index storedBytes() const override { return 0; }
  void readInto(const Box& box, Stage& /*stage*/, const Components& destination) const override
  {
    float zero = 0;
    copy({ { &zero, shape().type, box.size } }, destination);
  }
};

class UnknownEncoding : public testing::Test
{
protected:
  void TearDown() override { std::filesystem::remove(path_); }

  static std::string errorOf(const std::function<void()>& work)
  {
    try
    {
      work();
    }
    catch (const InputError& error)
    {
      return error.what();
    }
    return "";
  }

  const std::string path_ = testing::TempDir() + "encodings" + std::to_string(getpid()) + ".vkh5";
};

TEST_F(UnknownEncoding, IsNotSaved)
{
  const auto source = std::make_shared<UnlistedSource>(Shape{ ScalarType::Float32, { 4, 5, 6 } });
  vtkNew<vtkImageData> image;
  image->SetDimensions(4, 5, 6);
  image->GetPointData()->AddArray(
    newOnDemandArray(source, {}, newEmptyArray(VTK_FLOAT, "v"), Backend::Cpu));
  std::ofstream(path_).close(); // The writer fills a file that exists.
  EXPECT_EQ(errorOf([&] { vkh5::writeFile(path_, image, {}); }),
    "the format cannot hold the encoding 'Wavelets'");
}

TEST_F(UnknownEncoding, IsNotOpened)
{
  std::filesystem::copy_file(VKERN_SAMPLES "/v1_sparse.vkh5", path_);
  vtkNew<vtkDataArraySelection> all;
  const auto open = [&] { vkh5::File(path_).read({ { all, all } }, {}); };
  ASSERT_EQ(errorOf(open), "");

  std::string edited;
  {
    const h5::Node file(H5Fopen(path_.c_str(), H5F_ACC_RDWR, H5P_DEFAULT), "opening");
    const h5::Node arrays = file.child(vkh5::kRoot).child("PointData");
    const auto isEncoded = [&](const std::string& name)
    { return arrays.child(name).has("Encoding"); };
    const h5::Node array = arrays.child(filtered(arrays.childNames(), isEncoded).at(0));
    array.set("Encoding", "Wavelets");
    edited = array.path();
  }
  EXPECT_EQ(errorOf(open), "'" + edited + "' has the unknown encoding 'Wavelets'");
}

} // namespace
} // namespace vkern
