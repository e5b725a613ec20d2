#include "MissingValues.h"

#include "measure/Survey.h"

#include <vtkAbstractArray.h>
#include <vtkInformation.h>
#include <vtkInformationObjectBaseKey.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>

#include <algorithm>
#include <cmath>

namespace vkern
{
namespace
{

/// This is an object and not a vector of numbers, because VTK's writers would save those under a
/// key that a ParaView without this plugin warns about.
class vtkFillValues : public vtkObject
{
public:
  static vtkFillValues* New() { VTK_STANDARD_NEW_BODY(vtkFillValues); }

  static vtkInformationObjectBaseKey* Key()
  {
    static auto* const key = new vtkInformationObjectBaseKey("FILL_VALUES", "VolumeKernels");
    return key;
  }

  std::vector<double> Values;
};

} // namespace

std::vector<double> fillValuesOf(vtkAbstractArray* array)
{
  const auto* carried = array && array->HasInformation()
    ? dynamic_cast<vtkFillValues*>(array->GetInformation()->Get(vtkFillValues::Key()))
    : nullptr;
  return carried ? carried->Values : std::vector<double>();
}

void setFillValues(vtkAbstractArray* array, std::vector<double> fills)
{
  std::sort(fills.begin(), fills.end());
  fills.erase(std::unique(fills.begin(), fills.end()), fills.end());
  vtkNew<vtkFillValues> carried;
  carried->Values = std::move(fills);
  array->GetInformation()->Set(
    vtkFillValues::Key(), carried->Values.empty() ? nullptr : carried.Get());
}

std::vector<double> missingNumbersOf(const Sources& pieces, const Shape& shape,
  const std::vector<double>& listed, bool findsSentinels, const Ranks& ranks)
{
  std::vector<double> numbers;
  if (!isFloating(shape.type))
  {
    std::copy_if(listed.begin(), listed.end(), std::back_inserter(numbers),
      [](double number) { return std::abs(number) <= 0x1p64 && number == std::floor(number); });
    return numbers;
  }
  Fills fills(shape.components, limitedFillsInType(listed, shape.type));
  if (findsSentinels)
  {
    std::vector<Survey> surveys = survey(pieces, fills, ranks);
    addSentinels(pieces, fills, surveys, ranks);
  }
  for (const std::vector<double>& ofComponent : fills)
  {
    numbers.insert(numbers.end(), ofComponent.begin(), ofComponent.end());
  }
  return fillsInType(numbers, shape.type);
}

} // namespace vkern
