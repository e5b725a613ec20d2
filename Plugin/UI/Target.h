// Parses the target size or compression ratio that a user types.
#pragma once

#include <QRegularExpression>

#include <cmath>
#include <optional>

namespace vkern::ui
{

struct Target
{
  bool isRatio;
  double value; // the ratio, or else the size in bytes
};

/// Parses a ratio such as "10", "10x" or "10:1", or a size such as "900 B", "1.5 MB" or "1.5 MiB".
/// Returns nothing for any other text.
inline std::optional<Target> parseTarget(const QString& text)
{
  const QRegularExpressionMatch parts =
    QRegularExpression("^([0-9.]+(?:e[-+]?[0-9]+)?)(?:x|:1|(?:([kmgt])(i?))?(b))?$")
      .match(text.toLower().remove(' '));
  const double number = parts.captured(1).toDouble();
  if (!(number > 0 && std::isfinite(number)))
  {
    return std::nullopt;
  }
  const QString prefix = parts.captured(2);
  const auto power = prefix.isEmpty() ? 0 : QString("kmgt").indexOf(prefix) + 1;
  return Target{ parts.captured(4).isEmpty(),
    number * std::pow(parts.captured(3).isEmpty() ? 1000 : 1024, power) };
}

} // namespace vkern::ui
