#pragma once

#include "ArraySelection.h"
#include "zfp/Compress.h"

#include <map>
#include <set>

namespace vkern
{

/// Finds how the grids of each array lie, once for all arrays that are on the same ones.
class Arranger
{
public:
  Arranger(vtkDataObject* volume, const Grids& grids)
    : volume_(volume)
    , grids_(grids)
  {
  }

  const zfp::Arrangement& of(const VolumeArray& array);

private:
  vtkDataObject* volume_;
  const Grids& grids_;
  std::map<std::set<vtkDataSetAttributes*>, zfp::Arrangement> found_;
};

} // namespace vkern
