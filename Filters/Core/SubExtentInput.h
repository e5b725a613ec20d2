// Asks a filter's input for one sub-extent after another, while the filter runs.
#pragma once

#include "Grid/Volume.h"

#include <optional>

class vtkAlgorithm;
class vtkInformation;

namespace vkern
{

/// Only data tells how many bytes a point takes. So a filter first requests a probe of a few
/// points, and then either has its piece read at once or streams it. Some readers are collective,
/// and so every method that may execute the source is.
class SubExtentInput
{
public:
  /// Returns nothing unless the input is a grid from a source that can produce sub-extents, and
  /// each filter between them gives a sub-extent the values that it has in the whole. `budget` is
  /// the most bytes to read at once, or 0 to leave that to the free memory.
  static std::optional<SubExtentInput> of(vtkAlgorithm* filter, double budget);

  const Ranks& ranks() const { return ranks_; }
  const Box& whole() const { return whole_; }

  /// Returns this rank's points, as the source would split them.
  Box piece(bool withGhosts) const;

  /// For RequestUpdateExtent(). Requests the probe unless the volume is sure to fit. Collective.
  void probeIfLarge() const;

  /// For RequestData(). Returns whether the pieces fit, and the input then has them. Collective.
  bool readIfItFits() const;

  /// Returns a box of a few points.
  Box probe() const;

  /// Returns how many points of a grid like `model` to read at once.
  Index pointsPerSlab(vtkDataSet* model) const;

  /// Returns a grid that has `points`, and that is valid until the next call. Throws InputError if
  /// the source gives none. Collective.
  vtkDataSet* read(const Box& points) const;

  /// Leaves the source with the probe, so that the same request does not execute it again.
  /// Collective.
  void release() const;

  /// A port keeps its last request, and would give just that to whoever updates it next.
  void resetRequests() const;

private:
  SubExtentInput(std::vector<vtkInformation*> ports, Ranks ranks, double budget);

  vtkDataSet* data() const;
  bool has(const Box& points) const;
  double roomFor(double share) const;

  /// Frees the data on all ports. The next update then executes the source on every rank.
  void clear() const;
  bool update(const Box& points, bool isSplit) const;

  std::vector<vtkInformation*> ports_; // from the filter's input up to the source's output
  Ranks ranks_;
  double budget_;
  Box whole_;
  int ghostLayers_;
};

} // namespace vkern
