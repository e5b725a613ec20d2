/**
 * @class vtkAdaptiveVolumeRepresentation
 * @brief Renders the finest level of the part in view that fits a memory budget.
 *
 * The first rank gets two grids: an overview of the whole volume for a moving camera, and the
 * detail for a resting one. They are delivered as geometry is, so the server need not render.
 * vtkSMAdaptiveVolumeRepresentationProxy tells this class where the camera rests.
 */
#pragma once

#include "VolumeKernelsViewsModule.h"

#include <vtkVolumeRepresentation.h>

#include <memory>

class VOLUMEKERNELSVIEWS_EXPORT vtkAdaptiveVolumeRepresentation : public vtkVolumeRepresentation
{
public:
  static vtkAdaptiveVolumeRepresentation* New();
  vtkTypeMacro(vtkAdaptiveVolumeRepresentation, vtkVolumeRepresentation);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /// Sets the mebibytes that the values of the detail may take.
  void SetMemoryBudget(int mebibytes);
  vtkGetMacro(MemoryBudget, int);
  ///@}

  /// Takes the matrix from world to clip coordinates, row by row. Returns whether an update would
  /// now show something else. Collective.
  bool SetCamera(const double worldToClip[16]);

  /// Returns n if the detail has every n-th value of the input, or zero if nothing is shown.
  vtkGetMacro(ShownFactor, int);

  ///@{
  /// These are passed on to the vtkVolumeProperty.
  void SetAmbient(double value);
  void SetDiffuse(double value);
  void SetSpecular(double value);
  void SetSpecularPower(double value);
  void SetShade(bool value);
  ///@}

  using Superclass::SetInputArrayToProcess;
  void SetInputArrayToProcess(
    int index, int port, int connection, int association, const char* name) override;

  int ProcessViewRequest(
    vtkInformationRequestKey* request, vtkInformation* in, vtkInformation* out) override;

protected:
  vtkAdaptiveVolumeRepresentation();
  ~vtkAdaptiveVolumeRepresentation() override;

  int FillInputPortInformation(int port, vtkInformation* information) override;
  int RequestData(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  bool AddToView(vtkView* view) override;
  bool RemoveFromView(vtkView* view) override;

private:
  void PrepareToRender(vtkInformation* in);

  struct Internals;
  std::unique_ptr<Internals> Own;
  int MemoryBudget = 256;
  int ShownFactor = 0;
};
