/**
 * @class vtkVolumeScan
 * @brief Adds an array of running results along an axis.
 *
 * The second input array holds the weights of SUM_PRODUCT.
 */
#pragma once

#include "Analysis/vtkAnalysisFilter.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkVolumeScan : public vtkAnalysisFilter
{
public:
  static vtkVolumeScan* New();
  vtkTypeMacro(vtkVolumeScan, vtkAnalysisFilter);
  vkernPrintSelfMacro(Exclusive, Reverse);

  ///@{
  /// Sets whether each result leaves out its own value, and whether lines run from their far end.
  vtkSetMacro(Exclusive, bool);
  vtkGetMacro(Exclusive, bool);
  vtkSetMacro(Reverse, bool);
  vtkGetMacro(Reverse, bool);
  ///@}

protected:
  vtkVolumeScan() = default;
  ~vtkVolumeScan() override = default;

  void Execute(vkern::Analysis& analysis, vtkDataObject* output) override;

private:
  bool Exclusive = false;
  bool Reverse = false;
};
