#include "Core/SubExtentInput.h"

#include "Grid/Parallel.h"
#include "core/Error.h"
#include "core/Overlaps.h"
#include "exec/FreeMemory.h"

#include <vtkAlgorithm.h>
#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortKey.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkStreamingDemandDrivenPipeline.h>

namespace vkern
{
namespace
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

/// A volume that fits at this size is not probed.
constexpr double kMostBytesPerPoint = 256;

// Of the free memory. The rest is for the result, and for what the source needs while it runs.
constexpr double kShareForPiece = 0.5;
constexpr double kShareForSlab = 1.0 / 16;

/// Larger slabs are no faster.
constexpr double kLargestSlabBytes = 0x1p30;

/// These compute each point or cell from that one alone.
constexpr const char* kPointwiseFilters[] = { "vtkPVPostFilter", "vtkArrayCalculator",
  "vtkArrayRename", "vtkPassArrays", "vtkPassSelectedArrays" };

/// This plugin's readers give stored arrays, and VTK's NRRD reader fails on parts of a zipped file.
constexpr const char* kUnstreamedSources[] = { "vtkVolumeKernelsReader",
  "vtkVolumeKernelsSeriesReader", "vtkNrrdReader" };

vtkAlgorithm* producerOf(vtkInformation* port)
{
  return vtkExecutive::PRODUCER()->GetExecutive(port)->GetAlgorithm();
}

double bytesPerPointOf(vtkDataSet* grid)
{
  std::vector<vtkAbstractArray*> arrays = arraysIn(attributesOf(grid, false));
  append(arrays, arraysIn(attributesOf(grid, true)));
  if (grid->IsA("vtkPointSet"))
  {
    append(arrays, geometryOf(grid));
  }
  return sumOf(arrays, [](vtkAbstractArray* array)
    { return array->GetNumberOfComponents() * std::max(array->GetDataTypeSize(), 1); });
}

} // namespace

std::optional<SubExtentInput> SubExtentInput::of(vtkAlgorithm* filter, double budget)
{
  std::vector<vtkInformation*> ports{ filter->GetInputInformation() };
  const auto comesFrom = [&](const char* name) { return producerOf(ports.back())->IsA(name); };
  while (anyOf(kPointwiseFilters, comesFrom))
  {
    ports.push_back(producerOf(ports.back())->GetInputInformation());
  }
  vtkInformation* input = ports.front();
  const Ranks ranks = ranksFor(input);
  const bool canStream = ports.back()->Get(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT()) &&
    !anyOf(kUnstreamedSources, comesFrom) && extentOf(vtkDataObject::GetData(input)) &&
    input->Has(Pipeline::WHOLE_EXTENT()) && !boxOf(Pipeline::GetWholeExtent(input)).isEmpty() &&
    Pipeline::GetUpdateNumberOfPieces(input) == ranks.count();
  return canStream ? std::optional(SubExtentInput(ports, ranks, budget)) : std::nullopt;
}

SubExtentInput::SubExtentInput(std::vector<vtkInformation*> ports, Ranks ranks, double budget)
  : ports_(std::move(ports))
  , ranks_(std::move(ranks))
  , budget_(budget)
  , whole_(boxOf(Pipeline::GetWholeExtent(ports_.front())))
  , ghostLayers_(Pipeline::GetUpdateGhostLevel(ports_.front()))
{
}

Box SubExtentInput::piece(bool withGhosts) const
{
  return pieceOf(whole_, ranks_.rank(), ranks_.count(), withGhosts ? ghostLayers_ : 0);
}

void SubExtentInput::probeIfLarge() const
{
  shareMachines(ranks_);
  if (ranks_.any(realProduct(piece(true).size) * kMostBytesPerPoint > roomFor(kShareForPiece)))
  {
    ports_.front()->Set(Pipeline::UPDATE_EXTENT(), asExtent(probe()).data(), 6);
  }
}

bool SubExtentInput::readIfItFits() const
{
  if (!ranks_.any(!has(piece(false))))
  {
    return true;
  }
  const bool fits =
    realProduct(piece(true).size) * bytesPerPointOf(data()) <= roomFor(kShareForPiece);
  if (ranks_.any(!fits) && !ranks_.any(piece(false).isEmpty()))
  {
    return false;
  }
  if (!update(whole_, true))
  {
    throw Aborted(); // The source has given its reason.
  }
  return true;
}

Box SubExtentInput::probe() const
{
  // The source splits the probe, and every rank should get some of it.
  Box box{ whole_.origin, { 1, 1, 1 } };
  for (Index side = 2; product(box.size) < 27 * Index{ ranks_.count() } && box.size != whole_.size;
    ++side)
  {
    box = Box{ whole_.origin, { side, side, side } }.intersection(whole_);
  }
  return box;
}

Index SubExtentInput::pointsPerSlab(vtkDataSet* model) const
{
  return static_cast<Index>(
    std::min(roomFor(kShareForSlab), kLargestSlabBytes) / std::max(bytesPerPointOf(model), 1.0));
}

vtkDataSet* SubExtentInput::read(const Box& points) const
{
  ranks_.barrier(); // A rank that has failed must not leave the others waiting in the source.
  clear();
  if (!update(points, false) || !has(points))
  {
    throw InputError("The source has not given the extent [" +
      joinedText(asExtent(points), ", ", [](int end) { return std::to_string(end); }) +
      "] that it was asked for. The volume is too large to be read at once.");
  }
  return data();
}

void SubExtentInput::release() const
{
  clear();
  update(probe(), true);
}

void SubExtentInput::resetRequests() const
{
  for (vtkInformation* port : ports_)
  {
    port->Set(Pipeline::UPDATE_EXTENT(), asExtent(whole_).data(), 6);
  }
}

vtkDataSet* SubExtentInput::data() const
{
  return vtkDataSet::GetData(ports_.front());
}

bool SubExtentInput::has(const Box& points) const
{
  return points.isEmpty() || boxOf(extentOf(data())).contains(points);
}

double SubExtentInput::roomFor(double share) const
{
  return budget_ > 0 ? budget_
                     : share * static_cast<double>(freeMemory()) / neighboursOnMachine().count;
}

void SubExtentInput::clear() const
{
  for (vtkInformation* port : ports_)
  {
    vtkDataObject::GetData(port)->Initialize();
  }
}

bool SubExtentInput::update(const Box& points, bool isSplit) const
{
  vtkInformation* input = ports_.front();
  vtkNew<vtkInformation> request;
  request->Set(Pipeline::UPDATE_EXTENT(), asExtent(points).data(), 6);
  requestPiece(request, isSplit ? ranks_ : Ranks());
  request->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), isSplit ? ghostLayers_ : 0);
  const int port = vtkExecutive::PRODUCER()->GetPort(input);
  vtkNew<vtkInformationVector> requests;
  requests->SetInformationObject(port, request);
  return producerOf(input)->Update(port, requests) && !input->Get(vtkAlgorithm::ABORTED());
}

} // namespace vkern
