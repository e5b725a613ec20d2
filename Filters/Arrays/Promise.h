// What a compressed array tells about its loss, so that compressing it again hides none.
#pragma once

#include "Arrays/ArraySelection.h"
#include "Arrays/vtkOnDemandArray.h"

#include <optional>
#include <string>

namespace vkern
{

struct Promise
{
  /// No value is further than this from what it was before it was first compressed. It is finite
  /// also for a mode without a bound, whose measured error it then holds.
  double bound = 0;

  /// The settings of the last compression, as text. Equal settings give equal text.
  std::string settings;
};

/// Gives a promise to an array from newOnDemandArray() or newPlainArray(). The promise is tied to
/// the array's source or fingerprint, so it does not hold for other values to which VTK copies the
/// array's information.
void setPromise(vtkDataArray* array, const Promise& promise);

/// Hands the promise of `stored` on to `plain`, which holds `box` of its values. The promise lasts
/// as long as the source of `stored` is alive.
void passPromise(vtkDataArray* stored, const Box& box, vtkDataArray* plain);

/// A promise that holds for the present values of an array.
struct HeldPromise : Promise
{
  /// Has the stored form of the values, or no source if they are only a part of that form.
  Backing backing;
};

/// Returns the promise of an array on a lattice of `size`, or nothing if its values have changed
/// since. If they may have changed, they are compared with their source.
std::optional<HeldPromise> promiseOf(vtkDataArray* array, const Index3& size);

/// Keeps the loss of some arrays while a filter stores their values in another form.
class EarlierBounds
{
public:
  /// Collective.
  EarlierBounds(const std::vector<VolumeArray>& arrays, const Ranks& ranks);

  /// Gives each bound to the grid's array of that name, which must be new. It may have none.
  void passTo(vtkDataSet* grid) const;

private:
  std::vector<std::pair<ArrayChoice, double>> bounds_;
};

} // namespace vkern
