#include "Remoting/ArrayAccess.h"

#include <vtkAlgorithm.h>
#include <vtkDataArray.h>
#include <vtkFileSeriesWriter.h>
#include <vtkVersionMacros.h>

#include <sstream>
#include <string>
#include <unordered_map>

namespace vkern
{
namespace
{

// A class belongs in these lists only if Testing/Pipeline/test_every_proxy.py passes with it on all
// tested releases, and its source casts no input array to one of VTK's own array classes. A name
// does not stand for its subclasses, nor for the algorithms that the class runs inside itself.

constexpr const char* kReadNoValues = R"(
  vtkAMROutlineRepresentation vtkAMRToMultiBlockFilter vtkAdditionalFieldReader vtkCompleteArrays
  vtkCompositeRepresentation vtkConvertToMultiBlockDataSet
  vtkConvertToPartitionedDataSetCollection vtkEnvironmentAnnotationFilter vtkExtractBlock
  vtkExtractBlockUsingDataAssembly vtkExtractDataSets vtkExtractLevel vtkExtractTimeSteps
  vtkGenerateTimeSteps vtkGroupDataSetsFilter vtkGroupTimeStepsFilter vtkImageDataToPointSet
  vtkMergeTimeFilter vtkOutlineRepresentation vtkPConvertToMultiBlockDataSet
  vtkPExtractExodusGlobalTemporalVariables vtkPOutlineCornerFilter vtkPOutlineFilter
  vtkPVCompositeRepresentation vtkPVGridAxes3DRepresentation vtkPassSelectedArrays vtkPassThrough
  vtkPolarAxesRepresentation vtkRectilinearGridOutlineFilter vtkRectilinearGridToPointSet
  vtkRulerLineForInput vtkSelectArraysExtractBlocks vtkStructuredGridOutlineFilter
  vtkSynchronizeTimeFilter vtkTemporalShiftScale vtkTemporalSnapToTimeStep
  vtkTimeStepProgressFilter vtkTimeToTextConvertor)";

constexpr const char* kCopy = R"(
  vtkAMRCutPlane vtkAnnotateAttributeDataFilter vtkAppendDataSets vtkAppendFilter
  vtkAppendLocationAttributes vtkArrayRename vtkAttributeDataToTableFilter vtkBlockIdScalars
  vtkBrownianPoints vtkCellCenters vtkCellDerivatives vtkCleanArrays vtkCleanUnstructuredGrid
  vtkConvertToPointCloud vtkCountFaces vtkCountVertices vtkDIYAggregateDataSetFilter
  vtkDataSetTriangleFilter vtkDataTabulator vtkDateToNumeric vtkElevationFilter vtkExtractCells
  vtkExtractCellsAlongLine vtkExtractCellsAlongPolyLine vtkExtractEdges vtkExtractGeometry
  vtkExtractGhostCells vtkExtractGrid vtkExtractRectilinearGrid vtkExtractSelection
  vtkExtractSubsetWithSeed vtkExtractVOI vtkForceTime vtkGaussianSplatter vtkGenerateGlobalIds
  vtkGhostCellsGenerator vtkGradientFilter vtkIdFilter vtkImageClip vtkImageDataToUniformGrid
  vtkImageSliceRepresentation vtkIntegrateAttributes vtkIntegrateFlowThroughSurface
  vtkMPIMoveData vtkMarkSelectedRows vtkMergeArrays vtkMergeBlocks vtkMergeVectorComponents
  vtkMeshQuality vtkOverlappingAMRLevelIdScalars vtkPCellSizeFilter vtkPExtractHistogram
  vtkPExtractSelectedArraysOverTime vtkPMaskPoints vtkPReflectionFilter vtkPTextureMapToSphere
  vtkPVArrayCalculator vtkPVExtractCellsByType vtkPVExtractComponent vtkPVExtractSelection
  vtkPVExtractVOI vtkPVGlyphFilter vtkPVGradientFilter vtkPVHistogramChartRepresentation
  vtkPVSingleOutputExtractSelection vtkPVThreshold vtkPolyDataToUnstructuredGrid
  vtkProcessIdScalars vtkRandomAttributeGenerator vtkRemoveGhosts vtkSampleImplicitFunctionFilter
  vtkShrinkFilter vtkSortedTableStreamer vtkSplitColumnComponents vtkSpreadSheetRepresentation
  vtkSurfaceVectors vtkTemporalDataSetCache vtkTextureMapToCylinder vtkTextureMapToPlane
  vtkThreshold vtkWarpScalar vtkWarpVector)";

constexpr const char* kInterpolate = R"(
  vtkCellDataToPointData vtkClipDataSet vtkPVMetaClipDataSet vtkTableBasedClipDataSet
  vtkTessellatorFilter)";

constexpr const char* kTakePointer = R"(
  vtkContourFilter vtkContourGrid vtkExtractCTHPart vtkFlyingEdgesPlaneCutter vtkImageGradient
  vtkImageGradientMagnitude vtkImageMedian3D vtkImageShrink3D vtkImageVolumeRepresentation
  vtkPDescriptiveStatistics vtkPSciVizDescriptiveStats vtkPVContourFilter vtkPVMetaSliceDataSet
  vtkPlaneCutter vtkPointDataToCellData vtkTransformFilter)";

// Fetch hands data to a script, which may probe it, through vtkReductionFilter.
constexpr const char* kProbe = R"(
  vtkAdaptiveResampleToImage vtkClientServerMoveData vtkEvenlySpacedStreamlines2D
  vtkHybridProbeFilter vtkPParticlePathFilter vtkPParticleTracer vtkPProbeFilter
  vtkPResampleToImage vtkPResampleWithDataSet vtkPStreaklineFilter vtkPStreamTracer
  vtkPVProbeLineFilter vtkProbeLineFilter vtkPythonAnnotationFilter vtkPythonCalculator
  vtkReductionFilter)";

// ParaView 6.0 has VTK 9.5. In a later release, any class may read arrays in a new way.
constexpr bool kIsTestedRelease = VTK_VERSION_NUMBER < VTK_VERSION_CHECK(9, 6, 0);

constexpr double kLargestExactInteger = 0x1p53;

std::unordered_map<std::string, ArrayAccess> accessByClass()
{
  std::unordered_map<std::string, ArrayAccess> table;
  for (const auto& [access, names] : { std::pair(ArrayAccess::Any, kReadNoValues),
         { ArrayAccess::Copies, kCopy }, { ArrayAccess::Interpolates, kInterpolate },
         { ArrayAccess::TakesPointer, kTakePointer }, { ArrayAccess::Probes, kProbe } })
  {
    std::istringstream words(kIsTestedRelease || access == ArrayAccess::Any ? names : "");
    for (std::string name; words >> name;)
    {
      table[name] = access;
    }
  }
  return table;
}

} // namespace

ArrayAccess arrayAccessOf(vtkAlgorithm* algorithm)
{
  if (auto* series = vtkFileSeriesWriter::SafeDownCast(algorithm); series && series->GetWriter())
  {
    return arrayAccessOf(series->GetWriter());
  }
  if (algorithm->IsA("vtkVolumeKernelsFilter") || algorithm->IsA("vtkVolumeKernelsWriter") ||
    algorithm->IsA("vtkAdaptiveVolumeRepresentation"))
  {
    return ArrayAccess::Any;
  }
  // ParaView runs this for whatever it shows, also when nothing is selected.
  if (algorithm->IsA("vtkPVExtractSelection") && algorithm->GetNumberOfInputConnections(1) == 0)
  {
    return ArrayAccess::Any;
  }
  static const std::unordered_map<std::string, ArrayAccess> table = accessByClass();
  const auto found = table.find(algorithm->GetClassName());
  return found == table.end() ? ArrayAccess::Unknown : found->second;
}

bool readsCorrectly(ArrayAccess access, vtkDataArray* array)
{
  const int type = array->GetDataType();
  if (access == ArrayAccess::Any || access == ArrayAccess::Unknown)
  {
    return access == ArrayAccess::Any;
  }
  if (type == VTK_FLOAT || type == VTK_DOUBLE)
  {
    return true;
  }
  // VTK reads ids only from plain arrays. It also rounds every negative value that it interpolates
  // from another class of array one too low, even a zero that a probe has made -1e-17 of.
  if (type == VTK_ID_TYPE || (access == ArrayAccess::Probes && array->GetDataTypeMin() < 0))
  {
    return false;
  }
  const double lowest = access == ArrayAccess::Copies ? 1 - kLargestExactInteger : 0;
  for (int component = 0; component < array->GetNumberOfComponents(); ++component)
  {
    double range[2];
    array->GetRange(range, component);
    if (range[0] < lowest || range[1] >= kLargestExactInteger)
    {
      return false;
    }
  }
  return true;
}

} // namespace vkern
