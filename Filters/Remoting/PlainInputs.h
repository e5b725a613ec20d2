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
class vtkPoints;
class vtkPointSet;

namespace vkern
{

/// Shows an algorithm plain arrays in the place of the on-demand arrays that it would misread. The
/// destructor gives the inputs their own arrays back. The inputs' modification times do not change.
class PlainInputs
{
public:
  explicit PlainInputs(vtkAlgorithm* algorithm);
  ~PlainInputs();
  PlainInputs(const PlainInputs&) = delete;
  PlainInputs& operator=(const PlainInputs&) = delete;

  /// Replaces the arrays on all ports. If an array cannot be expanded, this reports an error, shows
  /// an empty dataset in the place of that input, and returns false.
  bool replaceIn(vtkInformationVector** inputs);

private:
  struct ReplacedArray
  {
    vtkSmartPointer<vtkFieldData> arrays;
    int index;
    vtkSmartPointer<vtkDataArray> onDemand;
    vtkSmartPointer<vtkDataArray> plain;
  };

  struct ReplacedPoints
  {
    vtkSmartPointer<vtkPointSet> grid;
    vtkSmartPointer<vtkPoints> onDemand;
    vtkSmartPointer<vtkPoints> plain;
  };

  struct ReplacedInput
  {
    vtkSmartPointer<vtkInformation> connection;
    vtkSmartPointer<vtkDataObject> data;
  };

  bool replaceIn(vtkDataObject* data);
  bool replaceIn(vtkFieldData* arrays);
  bool replacePointsOf(vtkPointSet* grid);

  vtkAlgorithm* algorithm_;
  ArrayAccess access_ = ArrayAccess::Unknown;
  std::vector<ReplacedArray> arrays_;
  std::vector<ReplacedPoints> points_;
  std::vector<ReplacedInput> inputs_;
};

} // namespace vkern
