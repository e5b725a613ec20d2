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
  const auto reduceWithout = [&](std::uint8_t skippedBits, const vkern::reduce::Missing& missing)
  {
    return vkern::reduce::reduce(analysis.volumes(skippedBits), missing, this->GetValidRange(),
      this->GetUsableBackend(), this->GetProgressReporter());
  };
  if (std::all_of(lattice.pieces.begin(), lattice.pieces.end(),
        [](const vkern::LatticePiece& piece) { return piece.real.isEmpty(); }))
  {
    return; // there are only ghosts
  }
  const vkern::reduce::Missing missing{ this->FillValues, this->AutoFill };
  vkern::reduce::Reduction reduction =
    reduceWithout(lattice.foreignBits() | lattice.hiddenBits(), missing);

  std::string whyNoIntegral = analysis.whyNoSpacing();
  if (!lattice.isOfCells && lattice.isRefined)
  {
    whyNoIntegral = "the points of AMR levels overlap. Apply Point Data to Cell Data first";
  }
  if (!lattice.isOfCells && !lattice.whole && whyNoIntegral.empty())
  {
    // A point that two lattices share counts once, but stands for some volume in each.
    const vkern::reduce::Reduction shared = reduceWithout(lattice.hiddenBits(), missing);
    for (std::size_t component = 0; component < shared.summaries.size(); ++component)
    {
      reduction.summaries[component].integral = shared.summaries[component].integral;
      reduction.summaries[component].volume = shared.summaries[component].volume;
    }
  }
  vkern::fillReductionTable(analysis, reduction, whyNoIntegral, vtkTable::SafeDownCast(output));
}
