#include "Views/vtkAdaptiveVolumeRepresentation.h"

#include "Core/Execution.h"
#include "Core/PropertyMacros.h"
#include "Grid/Parallel.h"
#include "SparseData/SparseInput.h"
#include "Viewing/AdaptiveVolume.h"
#include "Views/DeliveredGrid.h"

#include <vtkColorTransferFunction.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMath.h>
#include <vtkMatrix4x4.h>
#include <vtkMultiBlockVolumeMapper.h>
#include <vtkObjectFactory.h>
#include <vtkPVRenderView.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkVolumeProperty.h>
#include <vtkWeakPointer.h>

namespace
{

enum Port : std::uint8_t
{
  kDetail,
  kOverview
};

/// Each port has a mapper, so that its texture stays on the GPU while the other one is shown.
struct Display
{
  vtkNew<vtkMultiBlockVolumeMapper> mapper;
  vtkWeakPointer<vtkDataObject> delivered;
  vtkSmartPointer<vtkDataSet> grid;
};

} // namespace

struct vtkAdaptiveVolumeRepresentation::Internals
{
  vkern::AdaptiveVolume::Wish wishOf(vtkAdaptiveVolumeRepresentation* self) const
  {
    vtkColorTransferFunction* colors = self->Property->GetRGBTransferFunction();
    const bool isMagnitude = colors->GetVectorMode() == vtkScalarsToColors::MAGNITUDE;
    vkern::AdaptiveVolume::Wish wish{ vkern::Index{ self->MemoryBudget } * (1 << 20),
      isMagnitude ? vkern::kMagnitude : colors->GetVectorComponent() };
    if (worldToClip)
    {
      vtkMatrix4x4::Multiply4x4(
        worldToClip->data(), self->Actor->GetMatrix()->GetData(), wish.toClip.emplace().data());
    }
    return wish;
  }

  vkern::AdaptiveVolume volume;
  std::optional<std::array<double, 16>> worldToClip;
  vtkSmartPointer<vtkDataObject> pieces[2];
  Display displays[2];
};

vtkStandardNewMacro(vtkAdaptiveVolumeRepresentation);

vtkAdaptiveVolumeRepresentation::vtkAdaptiveVolumeRepresentation()
  : Own(std::make_unique<Internals>())
{
  this->Property->SetInterpolationTypeToLinear();
  this->Actor->SetEnableLOD(0);
}

vtkAdaptiveVolumeRepresentation::~vtkAdaptiveVolumeRepresentation() = default;

void vtkAdaptiveVolumeRepresentation::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  vkern::printMembers(
    os, indent, "MemoryBudget, ShownFactor", this->MemoryBudget, this->ShownFactor);
}

void vtkAdaptiveVolumeRepresentation::SetMemoryBudget(int mebibytes)
{
  if (std::exchange(this->MemoryBudget, mebibytes) != mebibytes)
  {
    this->MarkModified();
  }
}

bool vtkAdaptiveVolumeRepresentation::SetCamera(const double worldToClip[16])
{
  // In a symmetric batch run, each rank has a camera of its own.
  std::array<double, 16> own{};
  std::copy_n(worldToClip, own.size(), own.data());
  this->Own->worldToClip = vkern::allRanks().allGather(own).front();
  return this->Own->volume.isStale(this->Own->wishOf(this));
}

void vtkAdaptiveVolumeRepresentation::SetAmbient(double value)
{
  this->Property->SetAmbient(value);
}

void vtkAdaptiveVolumeRepresentation::SetDiffuse(double value)
{
  this->Property->SetDiffuse(value);
}

void vtkAdaptiveVolumeRepresentation::SetSpecular(double value)
{
  this->Property->SetSpecular(value);
}

void vtkAdaptiveVolumeRepresentation::SetSpecularPower(double value)
{
  this->Property->SetSpecularPower(value);
}

void vtkAdaptiveVolumeRepresentation::SetShade(bool value)
{
  this->Property->SetShade(value);
}

void vtkAdaptiveVolumeRepresentation::SetInputArrayToProcess(
  int index, int port, int connection, int association, const char* name)
{
  this->Superclass::SetInputArrayToProcess(index, port, connection, association, name);
  this->MarkModified();
}

int vtkAdaptiveVolumeRepresentation::FillInputPortInformation(
  int /*port*/, vtkInformation* information)
{
  information->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  information->Set(vtkAlgorithm::INPUT_IS_OPTIONAL(), 1);
  return 1;
}

int vtkAdaptiveVolumeRepresentation::RequestData(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  Internals& own = *this->Own;
  own.pieces[kDetail] = own.pieces[kOverview] = vkern::packForDelivery(nullptr);
  this->ShownFactor = 0;
  vtkMath::UninitializeBounds(this->DataBounds);
  if (inputs[0]->GetNumberOfInformationObjects() == 1) // A client has no input.
  {
    const vkern::Ranks ranks = vkern::allRanks();
    const auto update = [&]
    {
      own.volume.update(
        this, vtkDataObject::GetData(vkern::unboxed(inputs[0])), own.wishOf(this), ranks);
    };
    if (const std::optional<std::string> problem = vkern::problemOf(update, ranks))
    {
      own.volume = {};
      if (!problem->empty() && ranks.rank() == 0)
      {
        vtkErrorMacro("Adaptive Volume cannot show its input. " << *problem);
      }
    }
  }
  if (own.volume.hasVolume())
  {
    const vkern::Index3 factors = own.volume.detail().level.factors();
    this->ShownFactor = static_cast<int>(*std::max_element(factors.begin(), factors.end()));
    std::copy_n(own.volume.bounds().data(), 6, this->DataBounds);
    own.pieces[kDetail] = vkern::packForDelivery(own.volume.detail().grid);
    own.pieces[kOverview] = vkern::packForDelivery(own.volume.overview().grid);
  }
  return this->Superclass::RequestData(request, inputs, outputs);
}

int vtkAdaptiveVolumeRepresentation::ProcessViewRequest(
  vtkInformationRequestKey* request, vtkInformation* in, vtkInformation* out)
{
  if (!this->Superclass::ProcessViewRequest(request, in, out))
  {
    return 0;
  }
  if (request == vtkPVView::REQUEST_UPDATE())
  {
    for (const Port port : { kDetail, kOverview })
    {
      vtkPVRenderView::SetPiece(in, this, this->Own->pieces[port], 0, port);
    }
    vtkPVRenderView::SetGeometryBounds(in, this, this->DataBounds, this->Actor->GetMatrix());
    // Other ranks' geometry goes to the first rank, where it is drawn among the volume.
    double none[6];
    vtkMath::UninitializeBounds(none);
    out->Set(vtkPVRenderView::NEED_ORDERED_COMPOSITING(), 1);
    vtkPVRenderView::SetOrderedCompositingConfiguration(in, this,
      vtkPVRenderView::USE_BOUNDS_FOR_REDISTRIBUTION,
      vkern::allRanks().rank() == 0 ? this->DataBounds : none);
  }
  else if (request == vtkPVView::REQUEST_UPDATE_LOD())
  {
    vtkPVRenderView::SetPieceLOD(in, this, this->Own->pieces[kOverview]);
  }
  else if (request == vtkPVView::REQUEST_RENDER())
  {
    this->PrepareToRender(in);
  }
  return 1;
}

void vtkAdaptiveVolumeRepresentation::PrepareToRender(vtkInformation* in)
{
  // The view uses its level of detail only for large data, but a small detail may be cropped too.
  const bool isMoving =
    vtkPVView::SafeDownCast(this->GetView())->GetRenderWindow()->GetDesiredUpdateRate() > 1;
  const Port port = isMoving ? kOverview : kDetail;
  vtkDataObject* delivered = in->Has(vtkPVRenderView::USE_LOD())
    ? vtkPVView::GetDeliveredPieceLOD(in, this)
    : vtkPVView::GetDeliveredPiece(in, this, port);
  Display& display = this->Own->displays[port];
  if (!delivered || display.delivered != delivered)
  {
    display.delivered = delivered;
    display.grid = vkern::unpackDelivered(delivered);
    display.mapper->SetInputDataObject(display.grid);
  }
  this->Actor->SetMapper(display.mapper);
  this->Actor->SetVisibility(display.grid != nullptr);
}

bool vtkAdaptiveVolumeRepresentation::AddToView(vtkView* view)
{
  auto* renderView = vtkPVRenderView::SafeDownCast(view);
  if (renderView)
  {
    renderView->GetRenderer()->AddActor(this->Actor);
  }
  return renderView && this->Superclass::AddToView(view);
}

bool vtkAdaptiveVolumeRepresentation::RemoveFromView(vtkView* view)
{
  auto* renderView = vtkPVRenderView::SafeDownCast(view);
  if (renderView)
  {
    renderView->GetRenderer()->RemoveActor(this->Actor);
  }
  return renderView && this->Superclass::RemoveFromView(view);
}
