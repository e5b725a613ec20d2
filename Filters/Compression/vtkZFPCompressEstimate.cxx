#include "Compression/vtkZFPCompressEstimate.h"

#include "Compression/CompressionEstimator.h"
#include "Core/Job.h"
#include "core/Error.h"

#include <vtkObjectFactory.h>
#include <vtkTable.h>

struct vtkZFPCompressEstimate::Samples
{
  using Names = std::vector<std::string>;
  using Origin = std::tuple<vtkMTimeType, Names, Names, std::vector<double>, bool, bool, bool, bool,
    double, Names, vkern::Mode, bool, bool>;

  Origin DrawnFor;
  vkern::CompressionEstimator Estimator;
};

vtkStandardNewMacro(vtkZFPCompressEstimate);

vtkZFPCompressEstimate::vtkZFPCompressEstimate()
{
  this->SetOutputTypes({ "vtkTable", "vtkTable" });
  this->Boxes = BoxesAre::Volume;
}

vtkZFPCompressEstimate::~vtkZFPCompressEstimate() = default;

void vtkZFPCompressEstimate::Stream(
  const vkern::SubExtentInput& /*input*/, vtkInformationVector* /*outputs*/)
{
  throw vkern::InputError("The volume is too large to be read at once, so it will be streamed and "
                          "has no estimate. Try the settings on a part from Extract Subset.");
}

void vtkZFPCompressEstimate::Execute(
  vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs)
{
  if (!(this->TargetBytes >= 0 && this->TargetRatio >= 0))
  {
    throw vkern::InputError("TargetBytes and TargetRatio must be above 0, or 0 for no target.");
  }
  const vkern::zfp::Request request = this->GetRequest();
  vtkDataObject* input = this->GetInputDataObject(0, 0);
  const bool compressesPoints = this->GetCompressPoints() && !this->HasBoxes();
  const Samples::Origin origin{ std::max(input->GetMTime(), input->GetUpdateTime()),
    this->PointArrays, this->CellArrays, request.fills, request.findsSentinels, this->CarriedFills,
    request.lossyIntegers, request.protectsSmallValues, request.noiseFloor, this->ArraySettings,
    request.mode, request.isRelative, compressesPoints };
  if (job.ranks().any(!this->Kept || this->Kept->DrawnFor != origin))
  {
    this->Kept = std::make_unique<Samples>(Samples{ origin,
      { job, volume, request, { this->ArraySettings, job.grids }, this->GetMissingValues(),
        compressesPoints } });
  }

  vkern::CompressionEstimator& estimator = this->Kept->Estimator;
  const vkern::CompressionCurve& curve = estimator.curve();
  double limit = this->TargetBytes > 0 ? this->TargetBytes : HUGE_VAL;
  if (this->TargetRatio > 0)
  {
    const auto rawBytes = static_cast<double>(curve.front().total(&vkern::ReportRow::rawBytes));
    limit = std::min(limit, rawBytes / this->TargetRatio);
  }
  vkern::fillEstimates(
    { limit < HUGE_VAL ? estimator.fit(limit) : estimator.estimate(request.parameter) },
    vtkTable::GetData(outputs));
  vkern::fillEstimates(curve, vtkTable::GetData(outputs, 1));
}
