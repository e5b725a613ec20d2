// The estimates of all arrays together, and those between two that the server has made.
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
  double error = 0;       // the largest
  double psnr = HUGE_VAL; // the lowest
};

/// In equal ratios, where both ends allow that.
inline double between(double first, double second, double share)
{
  const bool isGeometric = first > 0 && second > 0 && std::isfinite(first + second);
  return isGeometric ? first * std::pow(second / first, share) : share < 0.5 ? first : second;
}

struct Curve
{
  Curve() = default;

  /// From the two tables of ZFPCompressEstimate.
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

  /// Nothing beyond the ends.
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

  /// Their units differ, so errors are then shares of each array's range.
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
