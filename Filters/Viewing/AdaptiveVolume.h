// Keeps the grids that show a volume, and reads them anew when the camera or the input has changed.
#pragma once

#include "Viewing/LevelGrid.h"

class vtkAlgorithm;

namespace vkern
{

class AdaptiveVolume
{
public:
  struct Wish
  {
    Index bytes = 0;
    int component = kMagnitude;

    /// Takes positions to clip coordinates. Without it, the detail is the overview.
    std::optional<std::array<double, 16>> toClip{};
  };

  struct Shown
  {
    Level level;
    vtkSmartPointer<vtkDataSet> grid; // as readLevel() returns it
  };

  /// Shows the algorithm's first input array on `data`, or nothing if no array is named. Throws
  /// InputError for data that a volume mapper cannot show. Collective.
  void update(vtkAlgorithm* algorithm, vtkDataObject* data, const Wish& wish, const Ranks& ranks);

  /// Tells whether update() would read anything for the same input.
  bool isStale(const Wish& wish) const;

  /// The other methods may be called only if there is a volume.
  bool hasVolume() const { return levels_ != nullptr; }
  const std::array<double, 6>& bounds() const { return levels_->bounds(); }
  const Shown& overview() const { return overview_; }
  const Shown& detail() const { return detail_; }

private:
  Level overviewFor(const Wish& wish) const;
  Level detailFor(const Wish& wish) const;

  std::shared_ptr<const Levels> levels_;
  Shown overview_;
  Shown detail_;

  // What the grids were read from.
  std::tuple<vtkMTimeType, std::string, bool, Index> origin_;
  int component_ = kMagnitude;
};

} // namespace vkern
