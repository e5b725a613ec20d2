#include "Analysis/vtkVolumeReduce.h"

#include "Analysis/ReductionTable.h"

#include <vtkObjectFactory.h>
#include <vtkTable.h>

vtkStandardNewMacro(vtkVolumeReduce);

void vtkVolumeReduce::Execute(vkern::Analysis& analysis, vtkDataObject* output)
{
  const vkern::BlockOwnership& ownership = analysis.ownership();
  const auto reduceFor = [&](vkern::Analysis::Use use)
  {
    return vkern::reduce::reduce(analysis.volumesOf(analysis.array(), use),
      this->GetMissingValues().asked, this->GetValidRange(), this->GetUsableBackend(),
      this->GetProgressReporter());
  };
  if (allOf(ownership.pieces, [](const vkern::OwnedPiece& piece) { return piece.real.isEmpty(); }))
  {
    return; // there are only ghosts
  }
  vkern::reduce::Reduction reduction = reduceFor(vkern::Analysis::Use::Counts);
  this->GetMissingValues().noteSkipped(analysis.array().name, reduction.fills);

  std::string whyNoIntegral = analysis.whyNoSpacing();
  if (!ownership.isOfCells && ownership.isRefined)
  {
    whyNoIntegral = "the points of AMR levels overlap. Apply Point Data to Cell Data first";
  }
  if (!ownership.isOfCells && !ownership.whole && whyNoIntegral.empty())
  {
    const vkern::reduce::Reduction shared = reduceFor(vkern::Analysis::Use::Integrals);
    for (std::size_t component = 0; component < shared.summaries.size(); ++component)
    {
      reduction.summaries[component].integral = shared.summaries[component].integral;
      reduction.summaries[component].volume = shared.summaries[component].volume;
    }
  }
  vkern::fillReductionTable(analysis, reduction, whyNoIntegral, vtkTable::SafeDownCast(output));
}
