// Extracts surfaces from the grids of a job, with the job's arrays on them.
#pragma once

#include "Arrays/MissingValues.h"
#include "Core/Job.h"
#include "Viewing/SurfaceGrids.h"
#include "contour/Mesh.h"

#include <deque>

class vtkPolyData;

namespace vkern
{

/// The constructor and all methods are collective.
class SurfaceExtraction
{
public:
  /// The job's grids are those of `data`, and must not be empty. Without `scalars`, the surface is
  /// a slice.
  SurfaceExtraction(vtkDataObject* data, const Job& job, MissingValues& missing,
    const std::optional<VolumeArray>& scalars = {}, bool hasNormals = false);

  void slice(const contour::Double3& origin, const contour::Double3& normal, vtkPolyData* output);
  void contour(const std::vector<double>& isovalues, vtkPolyData* output);

private:
  /// An array that the kernels read.
  struct Operand
  {
    Operand(VolumeArray values, const MissingValues& missing, const Ranks& ranks);

    VolumeArray array;
    FillFinder finder;
    contour::MissingRule rule;
  };

  std::vector<contour::Array> read(const VolumeArray& array, bool staysOnGpu = false);
  void extract(
    const std::vector<contour::Field>& fields, const Progress& progress, vtkPolyData* output);
  bool findSentinels();
  void addArrays(contour::Mesh& mesh, vtkPolyData* output) const;

  const Job* job_;
  MissingValues* missing_;
  std::optional<VolumeArray> scalars_;
  bool isDual_;
  SurfaceGrids grids_;
  contour::Request request_;
  std::deque<Operand> operands_; // The scalars come last.
};

} // namespace vkern
