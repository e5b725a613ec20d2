#include "vtkVolumeReduce.h"

#include "ReductionTable.h"

#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkTable.h>

vtkStandardNewMacro(vtkVolumeReduce);

int vtkVolumeReduce::FillOutputPortInformation(int /*port*/, vtkInformation* information)
{
  information->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkTable");
  return 1;
}

void vtkVolumeReduce::Execute(vkern::Analysis& analysis, vtkDataObject* output)
{
  const vkern::Lattice& lattice = analysis.lattice();
  const auto reduceFor = [&](vkern::Analysis::Use use)
  {
    return vkern::reduce::reduce(analysis.volumes(use), this->GetMissingValues().asked,
      this->GetValidRange(), this->GetUsableBackend(), this->GetProgressReporter());
  };
  if (std::all_of(lattice.pieces.begin(), lattice.pieces.end(),
        [](const vkern::LatticePiece& piece) { return piece.real.isEmpty(); }))
  {
    return; // there are only ghosts
  }
  vkern::reduce::Reduction reduction = reduceFor(vkern::Analysis::Use::Counts);
  this->GetMissingValues().noteSkipped(analysis.array().name, reduction.fills);

  std::string whyNoIntegral = analysis.whyNoSpacing();
  if (!lattice.isOfCells && lattice.isRefined)
  {
    whyNoIntegral = "the points of AMR levels overlap. Apply Point Data to Cell Data first";
  }
  if (!lattice.isOfCells && !lattice.whole && whyNoIntegral.empty())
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
