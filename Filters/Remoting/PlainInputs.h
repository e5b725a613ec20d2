#pragma once

#include "Remoting/ArrayAccess.h"

#include <vtkSmartPointer.h>

#include <vector>

class vtkAlgorithm;
class vtkDataArray;
class vtkDataObject;
class vtkFieldData;
class vtkInformation;
class vtkInformationVector;

namespace vkern
{

/// Shows an algorithm plain arrays in the place of the on-demand ones that it may not be given. Its
/// inputs get their own arrays back when this is destroyed, and their times stay as they were.
class PlainInputs
{
public:
  explicit PlainInputs(vtkAlgorithm* algorithm);
  ~PlainInputs();
  PlainInputs(const PlainInputs&) = delete;
  PlainInputs& operator=(const PlainInputs&) = delete;

  /// Replaces the arrays on all ports. If one cannot be expanded, this reports an error, shows an
  /// empty dataset in the place of that input, and returns false.
  bool replaceIn(vtkInformationVector** inputs);

private:
  struct ReplacedArray
  {
    vtkSmartPointer<vtkFieldData> arrays;
    int index;
    vtkSmartPointer<vtkDataArray> onDemand;
    vtkSmartPointer<vtkDataArray> plain;
  };

  struct ReplacedInput
  {
    vtkSmartPointer<vtkInformation> connection;
    vtkSmartPointer<vtkDataObject> data;
  };

  bool replaceIn(vtkDataObject* data);
  bool replaceIn(vtkFieldData* arrays);

  vtkAlgorithm* algorithm_;
  ArrayAccess access_ = ArrayAccess::Unknown;
  std::vector<ReplacedArray> arrays_;
  std::vector<ReplacedInput> inputs_;
};

} // namespace vkern
