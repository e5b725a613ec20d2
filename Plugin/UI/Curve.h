// Combines the server's estimates for all arrays into one curve, and interpolates along that curve.
#pragma once

#include "ServerTable.h"

#include <cmath>
#include <map>
#include <optional>
#include <vector>

namespace vkern::ui
{

struct CurvePoint
{
  double parameter = 0;
  double bytes = 0;
  double error = 0;       // the largest of any array
  double psnr = HUGE_VAL; // the lowest of any array
};

/// Interpolates geometrically. Unless both ends are positive and finite, it returns the nearer end.
inline double between(double first, double second, double share)
{
  const bool isGeometric = first > 0 && second > 0 && std::isfinite(first + second);
  return isGeometric ? first * std::pow(second / first, share) : share < 0.5 ? first : second;
}

struct Curve
{
  Curve() = default;

  /// Builds the curve from the two output tables of ZFPCompressEstimate.
  Curve(const Rows& chosen, const Rows& series)
    : hasSeveralArrays(chosen.size() > 1)
  {
    std::map<double, CurvePoint> sums = sumsOf(chosen);
    sums.merge(sumsOf(series));
    for (const auto& [parameter, point] : sums)
    {
      points.push_back(point);
    }
    for (const QVariantHash& row : chosen)
    {
      rawBytes += row["RawBytes"].toDouble();
    }
  }

  /// Returns the interpolated point at `parameter`, or nothing if that lies beyond the curve's
  /// ends.
  std::optional<CurvePoint> at(double parameter) const
  {
    for (auto next = points.begin(); next != points.end(); ++next)
    {
      if (next->parameter == parameter)
      {
        return *next;
      }
      if (next != points.begin() && next[-1].parameter < parameter && parameter < next->parameter)
      {
        const CurvePoint& last = next[-1];
        const double share =
          std::log(parameter / last.parameter) / std::log(next->parameter / last.parameter);
        return CurvePoint{ parameter, between(last.bytes, next->bytes, share),
          between(last.error, next->error, share), between(last.psnr, next->psnr, share) };
      }
    }
    return std::nullopt;
  }

  /// Arrays differ in their units, so with several arrays each error is a fraction of its array's
  /// range.
  bool hasSeveralArrays = false;
  double rawBytes = 0;
  std::vector<CurvePoint> points; // by rising parameter

private:
  std::map<double, CurvePoint> sumsOf(const Rows& rows) const
  {
    std::map<double, CurvePoint> sums;
    for (const QVariantHash& row : rows)
    {
      CurvePoint& sum = sums[row["Parameter"].toDouble()];
      sum.parameter = row["Parameter"].toDouble();
      sum.bytes += row["CompressedBytes"].toDouble();
      sum.error = qMax(sum.error, row[hasSeveralArrays ? "RelativeError" : "MaxError"].toDouble());
      sum.psnr = qMin(sum.psnr, row["PSNR"].toDouble());
    }
    return sums;
  }
};

} // namespace vkern::ui
