// Turns stored numbers into physical values, as the CF conventions ask and as xarray does.
#pragma once

#include "IO/Hdf5.h"
#include "core/Fills.h"
#include "exec/Memory.h"

#include <optional>

namespace vkern::h5zfp
{

struct Unpacked
{
  Buffer values;
  ScalarType type;

  /// Holds the fill values that have not become NaN.
  Fills fills{};

  /// Is true if lossy compression has mixed fill values with data.
  bool hasBlurredFills = false;
};

/// Holds _FillValue, missing_value, scale_factor, add_offset and _Unsigned.
class MaskAndScale
{
public:
  MaskAndScale() = default;

  /// `zfpError` is the one of the dataset's Storage.
  MaskAndScale(hid_t dataset, ScalarType stored, double zfpError);

  /// Gives NaN for the fill values, and scales the others. Runs on all cores.
  Unpacked apply(Buffer stored, Index count) const;

  bool scales() const { return scale_ || offset_; }

  /// Leaves the values as they are stored.
  Unpacked keep(Buffer stored) const { return { std::move(stored), stored_, fills_ }; }

private:
  template <class Stored, class Value>
  bool unpack(const Stored* from, Value* to, Index count) const;

  ScalarType stored_ = ScalarType::Float32;
  ScalarType unpacked_ = ScalarType::Float32;
  Fills fills_;
  std::optional<double> scale_;
  std::optional<double> offset_;
  double zfpError_ = 0;
};

} // namespace vkern::h5zfp
