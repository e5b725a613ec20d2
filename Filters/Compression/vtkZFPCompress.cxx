#include "Compression/vtkZFPCompress.h"

#include "Arrays/MissingValues.h"
#include "Compression/ArrayCompression.h"
#include "Compression/CompressionSettings.h"
#include "Core/Execution.h"

#include <vtkObjectFactory.h>
#include <vtkTable.h>

#include <cmath>

vtkStandardNewMacro(vtkZFPCompress);

vtkZFPCompress::vtkZFPCompress()
{
  this->SetOutputTypes({ "vtkDataObject", "vtkTable" });
  this->Boxes = BoxesAre::Kept;
}

vkern::Request vtkZFPCompress::GetRequest() const
{
  using Named = std::pair<const char*, double>;
  const vkern::Mode mode = vkern::checkedMode(this->Mode);
  const auto [property, parameter] = this->Mode == FIXED_RATE ? Named("Rate", this->Rate)
    : this->Mode == FIXED_ACCURACY                            ? Named("Tolerance", this->Tolerance)
    : this->Mode == FIXED_PRECISION                           ? Named("Precision", this->Precision)
                                    : Named("ErrorBound", this->ErrorBound);
  vkern::Request request{ mode, vkern::checkedParameter(mode, parameter, property), this->Relative,
    this->LossyIntegers, this->FillValues, this->AutoFill };
  request.protectsSmallValues = this->ProtectSmallValues;
  request.noiseFloor = vkern::checked("NoiseFloor", this->NoiseFloor,
    this->NoiseFloor >= 0 && std::isfinite(this->NoiseFloor), "a finite number, 0 or above");
  return request;
}

void vtkZFPCompress::Execute(vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs)
{
  const vkern::Request general = this->GetRequest();
  const vkern::ArraySettings settings(this->ArraySettings, job.grids);
  vkern::PieceLayoutCache layouts(volume, job.grids);
  std::vector<vkern::ReportRow> rows;
  for (const vkern::VolumeArray& array : job.arrays)
  {
    vkern::Request request = settings.requestFor(array.name, general);
    request.carriedFills = this->GetMissingValues().carriedBy(array);
    rows.push_back(
      vkern::compressArray(array, layouts.of(array), request, job, this->AddErrorField));
    this->GetMissingValues().noteSkipped(array.name, rows.back().fills);
  }
  if (this->CompressPoints && !this->HasBoxes())
  {
    vkern::append(rows, vkern::compressPoints(layouts, job));
  }
  vkern::fillReport(rows, vtkTable::GetData(outputs, 1));
}
