#include "Analysis/vtkVolumeScan.h"

#include "Analysis/Analysis.h"
#include "Arrays/ResultArrays.h"
#include "Core/Execution.h"
#include "scan/Scan.h"

#include <vtkDataSetAttributes.h>
#include <vtkObjectFactory.h>

namespace
{

using vkern::reduce::Operation;
using vkern::reduce::ScanAxis;

vkern::reduce::ScanRequest checkedRequest(int axis, int operation)
{
  const ScanAxis along =
    vkern::enumOf(axis, ScanAxis::Flat, "Axis must be 'X', 'Y', 'Z', 'XYZ' or 'Flat'.");
  const auto is = [&](Operation known) { return operation == static_cast<int>(known); };
  if (!is(Operation::Sum) && !is(Operation::Product) && !is(Operation::Min) &&
    !is(Operation::Max) && !is(Operation::Integral) && !is(Operation::SumProduct))
  {
    throw vkern::InputError(
      "Operation must be 'Sum', 'Product', 'Min', 'Max', 'Integral' or 'Sum Product'.");
  }
  if (is(Operation::Integral) && along == ScanAxis::Flat)
  {
    throw vkern::InputError(
      "Operation 'Integral' needs a spacing, which Axis 'Flat' has not. Choose another Axis.");
  }
  if (is(Operation::SumProduct) && along == ScanAxis::All)
  {
    throw vkern::InputError("Operation 'Sum Product' follows one line, so Axis must not be 'XYZ'.");
  }
  return { along, static_cast<Operation>(operation) };
}

} // namespace

vtkStandardNewMacro(vtkVolumeScan);

void vtkVolumeScan::Execute(vkern::Analysis& analysis, vtkDataObject* /*output*/)
{
  vkern::reduce::ScanRequest request = checkedRequest(this->Axis, this->Operation);
  this->CheckResult(analysis);
  const vkern::reduce::Volume volume = analysis.volume("a scan");
  request.isExclusive = this->Exclusive;
  request.isReversed = this->Reverse;
  request.missing = this->GetMissingValues().asked;
  if (request.operation == vkern::reduce::Operation::SumProduct)
  {
    request.factors = analysis.secondVolume("WeightArray");
  }

  const auto places =
    vkern::mapped(analysis.ownership().pieces, [&](const vkern::OwnedPiece& piece) -> vkern::RankBox
      { return { piece.all.relativeTo(analysis.whole().origin), vkern::rankOf(piece.grid) }; });
  vkern::Shape shape = volume.shape();
  shape.type = vkern::reduce::resultTypeOf(request.operation, shape.type);
  const vkern::Backend backend = this->GetUsableBackend();
  const bool isOnGpu = backend == vkern::Backend::Gpu ||
    (backend == vkern::Backend::Auto &&
      anyOf(volume.pieces,
        [](const vkern::Piece& piece) { return piece.values->space() == vkern::Space::Device; }));
  vkern::reduce::ScanFills fills;
  auto result = vkern::ResultArrays::computed(request.operation, shape, places,
    isOnGpu ? vkern::Space::Device : vkern::Space::Host, volume.ranks,
    [&](const vkern::ResultArrays& arrays)
    {
      request.givesDoubles = arrays.type() != shape.type;
      vkern::ValueRanges measured;
      fills = vkern::reduce::scan(
        volume, request, arrays.places(), &measured, backend, this->GetProgressReporter());
      return measured;
    });
  this->GetMissingValues().noteSkipped(analysis.array().name, fills.ofValues);
  this->GetMissingValues().noteSkipped(analysis.secondArray().name, fills.ofFactors);

  const std::vector<vkern::ArrayPiece>& pieces = analysis.array().pieces;
  const auto arrays = result.release(this->ResultName, pieces.front().array, fills.ofResult);
  for (std::size_t piece = 0; piece < arrays.size(); ++piece)
  {
    if (arrays[piece])
    {
      pieces[piece].attributes->AddArray(arrays[piece]);
    }
  }
}
