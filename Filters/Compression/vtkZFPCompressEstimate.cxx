#include "Compression/vtkZFPCompressEstimate.h"

#include "Compression/CompressionEstimator.h"
#include "Core/Job.h"
#include "SparseData/SparseInput.h"
#include "core/Error.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkTable.h>

struct vtkZFPCompressEstimate::Samples
{
  using Names = std::vector<std::string>;
  using Origin = std::tuple<vtkMTimeType, Names, Names, std::vector<double>, bool, bool, bool>;

  Origin DrawnFor;
  vkern::CompressionEstimator Estimator;
};

vtkStandardNewMacro(vtkZFPCompressEstimate);

vtkZFPCompressEstimate::vtkZFPCompressEstimate()
{
  this->Boxes = BoxesAre::Volume;
}

vtkZFPCompressEstimate::~vtkZFPCompressEstimate() = default;

int vtkZFPCompressEstimate::FillOutputPortInformation(int /*port*/, vtkInformation* information)
{
  information->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkTable");
  return 1;
}

void vtkZFPCompressEstimate::Run(vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  const auto volume = vtk::TakeSmartPointer(vtkDataObject::GetData(inputs[0])->NewInstance());
  this->Superclass::Run(inputs, vkern::withData(outputs, volume));
}

void vtkZFPCompressEstimate::Execute(vkern::Job& job, vtkInformationVector* outputs)
{
  if (!(this->TargetBytes >= 0 && this->TargetRatio >= 0))
  {
    throw vkern::InputError("TargetBytes and TargetRatio must be above 0, or 0 for no target.");
  }
  const vkern::zfp::Request request = this->GetRequest();
  vtkDataObject* input = this->GetInputDataObject(0, 0);
  const Samples::Origin origin{ std::max(input->GetMTime(), input->GetUpdateTime()),
    this->PointArrays, this->CellArrays, request.fills, request.findsSentinels, this->CarriedFills,
    request.lossyIntegers };
  if (job.ranks().any(!this->Kept || this->Kept->DrawnFor != origin))
  {
    this->Kept = std::make_unique<Samples>(Samples{
      origin, { job, vtkDataObject::GetData(outputs), request, this->GetMissingValues() } });
  }

  vkern::CompressionEstimator& estimator = this->Kept->Estimator;
  const vkern::CompressionCurve& curve = estimator.curve(request);
  double limit = this->TargetBytes > 0 ? this->TargetBytes : HUGE_VAL;
  if (this->TargetRatio > 0)
  {
    const auto rawBytes = static_cast<double>(curve.front().total(&vkern::ReportRow::rawBytes));
    limit = std::min(limit, rawBytes / this->TargetRatio);
  }
  vkern::fillEstimates(
    { limit < HUGE_VAL ? estimator.fit(request, limit) : estimator.estimate(request) },
    vtkTable::SafeDownCast(this->GetOutputDataObject(0)));
  vkern::fillEstimates(curve, vtkTable::SafeDownCast(this->GetOutputDataObject(1)));
}
