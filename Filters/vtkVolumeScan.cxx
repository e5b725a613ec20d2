#include "vtkVolumeScan.h"

#include "Analysis.h"
#include "runtime/Error.h"
#include "scan/Scan.h"

#include <vtkDataSetAttributes.h>
#include <vtkObjectFactory.h>

namespace
{

using vkern::reduce::Operation;
using vkern::reduce::ScanAxis;

vkern::reduce::ScanRequest checkedRequest(int axis, int operation)
{
  if (axis < 0 || axis > static_cast<int>(ScanAxis::Flat))
  {
    throw vkern::InputError("Axis must be 'X', 'Y', 'Z', 'XYZ' or 'Flat'.");
  }
  const auto is = [&](Operation known) { return operation == static_cast<int>(known); };
  if (!is(Operation::Sum) && !is(Operation::Product) && !is(Operation::Min) &&
    !is(Operation::Max) && !is(Operation::Integral) && !is(Operation::SumProduct))
  {
    throw vkern::InputError(
      "Operation must be 'Sum', 'Product', 'Min', 'Max', 'Integral' or 'Sum Product'.");
  }
  if (is(Operation::Integral) && axis == static_cast<int>(ScanAxis::Flat))
  {
    throw vkern::InputError(
      "Operation 'Integral' needs a spacing, which Axis 'Flat' has not. Choose another Axis.");
  }
  if (is(Operation::SumProduct) && axis == static_cast<int>(ScanAxis::All))
  {
    throw vkern::InputError("Operation 'Sum Product' follows one line, so Axis must not be 'XYZ'.");
  }
  return { static_cast<ScanAxis>(axis), static_cast<Operation>(operation) };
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
  request.missing = { this->FillValues, this->AutoFill };
  if (request.operation == vkern::reduce::Operation::SumProduct)
  {
    request.factors = analysis.secondVolume("WeightArray");
  }

  const vkern::Lattice& lattice = analysis.lattice();
  std::vector<vkern::Box> boxes;
  boxes.reserve(lattice.pieces.size());
  for (const vkern::LatticePiece& piece : lattice.pieces)
  {
    boxes.push_back(piece.all);
  }
  vkern::Shape shape = volume.shape();
  shape.type = vkern::reduce::resultTypeOf(request.operation, shape.type);
  vkern::LatticeValues result(shape, analysis.whole().origin);
  vkern::reduce::scan(volume, request, result.components(),
    boxes.size() == 1 ? &result.measured : nullptr, this->GetUsableBackend(),
    this->GetProgressReporter());

  const auto arrays = analysis.arraysOf(std::move(result), boxes, this->ResultName);
  for (std::size_t piece = 0; piece < arrays.size(); ++piece)
  {
    analysis.array().pieces[piece].attributes->AddArray(arrays[piece]);
  }
}
