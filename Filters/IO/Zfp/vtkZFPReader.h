/**
 * @class vtkZFPReader
 * @brief Reads a standard zfp stream as a compressed point array of an image. A stream of four
 * dimensions gives time steps or vectors, in a plain array.
 */
#pragma once

#include "IO/vtkVolumeKernelsReader.h"

#ifndef __VTK_WRAP__
#include "IO/Zfp/KeptForFile.h"

class vtkDataArray;

namespace vkern
{
class StreamSteps;
namespace zfp
{
struct StreamHeader;
}
} // namespace vkern
#endif

class VOLUMEKERNELSFILTERS_EXPORT vtkZFPReader : public vtkVolumeKernelsReader
{
public:
  static vtkZFPReader* New();
  vtkTypeMacro(vtkZFPReader, vtkVolumeKernelsReader);
  vkernPrintSelfMacro(
    ArrayName, Origin, Spacing, Dimensions, DataType, Mode, Rate, Tolerance, Precision, Expert);

  enum DataTypes : std::uint8_t
  {
    INT32,
    INT64,
    FLOAT32,
    FLOAT64
  };

  enum Modes : std::uint8_t
  {
    EXPERT,
    FIXED_RATE,
    FIXED_ACCURACY,
    FIXED_PRECISION,
    LOSSLESS
  };

  ///@{
  /// A stream holds no name, origin or spacing, so these properties give them.
  vtkSetStdStringFromCharMacro(ArrayName);
  vtkSetVector3Macro(Origin, double);
  vtkSetVector3Macro(Spacing, double);
  ///@}

  ///@{
  /// For a stream without a header. Dimensions that it does not have are zero. DataType is one of
  /// DataTypes, and Mode one of Modes. EXPERT takes the four Expert settings.
  vtkSetVector3Macro(Dimensions, int);
  vtkSetMacro(DataType, int);
  vtkSetMacro(Mode, int);
  vtkSetMacro(Rate, double);
  vtkSetMacro(Tolerance, double);
  vtkSetMacro(Precision, int);
  vtkSetVector4Macro(Expert, int);
  ///@}

protected:
  vtkZFPReader() = default;
  ~vtkZFPReader() override = default;

  vtkSmartPointer<vtkDataObject> ReadOutline(vtkInformation* information) override;
  vtkSmartPointer<vtkDataObject> Read(const vkern::Box& points, vtkInformation* request) override;

private:
  /// Returns the file's header, or else a header of no bits with the properties' settings.
  vkern::zfp::StreamHeader ReadHeader() const;

  /// These return `box` of the stream as an array with the labels of `like`.
  vtkSmartPointer<vtkDataArray> ReadCompressed(
    const vkern::zfp::StreamHeader& header, const vkern::Box& box, vtkDataArray* like);
  vtkSmartPointer<vtkDataArray> ReadStep(const vkern::zfp::StreamHeader& header,
    const vkern::Box& box, vtkDataArray* like, vtkInformation* request);

  vkern::KeptForFile<vkern::StreamSteps> Steps;
  std::string ArrayName = "Values";
  double Origin[3] = { 0, 0, 0 };
  double Spacing[3] = { 1, 1, 1 };
  int Dimensions[3] = { 0, 0, 0 };
  int DataType = FLOAT32;
  int Mode = FIXED_RATE;
  double Rate = 8;
  double Tolerance = 1e-3;
  int Precision = 16;
  int Expert[4] = { 1, 16658, 64, -1074 };
};
