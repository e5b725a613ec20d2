// ParaView asks every array for its ranges, and VTK takes longer to find them than a codec takes to
// code the array. So this plugin's arrays answer from what was measured while they were made.
#pragma once

#include "measure/ValueRanges.h"

#include <vtkType.h>

namespace vkern
{

struct RangeQuery
{
  bool isOfMagnitude;
  bool isFinite;
  const unsigned char* ghosts;
  unsigned char ghostsToSkip;
};

/// Answers the query for an array of `tuples` tuples. Returns false if `measured` is empty or does
/// not settle the query.
bool answerFromMeasured(
  const ValueRanges& measured, vtkIdType tuples, const RangeQuery& query, double* ranges);

} // namespace vkern

/// Leads all of a vtkDataArray's range methods to Answer(). The methods without ghosts call the
/// four that are overridden here.
template <class Array>
class vtkRangeAnswering : public Array
{
public:
  virtual bool Answer(const vkern::RangeQuery& query, double* ranges)
  {
    const auto [isOfMagnitude, isFinite, ghosts, toSkip] = query;
    if (isOfMagnitude)
    {
      return isFinite ? Array::ComputeFiniteVectorRange(ranges, ghosts, toSkip)
                      : Array::ComputeVectorRange(ranges, ghosts, toSkip);
    }
    return isFinite ? Array::ComputeFiniteScalarRange(ranges, ghosts, toSkip)
                    : Array::ComputeScalarRange(ranges, ghosts, toSkip);
  }

protected:
  using Array::ComputeFiniteScalarRange;
  using Array::ComputeFiniteVectorRange;
  using Array::ComputeScalarRange;
  using Array::ComputeVectorRange;

  bool ComputeScalarRange(
    double* ranges, const unsigned char* ghosts, unsigned char toSkip) override
  {
    return this->Answer({ false, false, ghosts, toSkip }, ranges);
  }

  bool ComputeFiniteScalarRange(
    double* ranges, const unsigned char* ghosts, unsigned char toSkip) override
  {
    return this->Answer({ false, true, ghosts, toSkip }, ranges);
  }

  bool ComputeVectorRange(double* range, const unsigned char* ghosts, unsigned char toSkip) override
  {
    return this->Answer({ true, false, ghosts, toSkip }, range);
  }

  bool ComputeFiniteVectorRange(
    double* range, const unsigned char* ghosts, unsigned char toSkip) override
  {
    return this->Answer({ true, true, ghosts, toSkip }, range);
  }
};
