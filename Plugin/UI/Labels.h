// Formats the numbers and notes that the panels show.
#pragma once

#include <QLabel>
#include <QLocale>

#include <cmath>

namespace vkern::ui
{

/// Shows plain text that wraps, and so never widens the dock.
class Note : public QLabel
{
public:
  explicit Note(QWidget* parent)
    : QLabel(parent)
  {
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setMinimumWidth(1);
  }

  /// Returns the height at the label's real width. The layout offers the width of ParaView's widest
  /// section, but this panel may be narrower.
  int heightForWidth(int offered) const override
  {
    return QLabel::heightForWidth(isVisible() ? qMin(offered, width()) : offered);
  }

protected:
  void resizeEvent(QResizeEvent* event) override
  {
    QLabel::resizeEvent(event);
    updateGeometry();
  }
};

/// Formats three significant digits. Values below a million, such as a ratio in the thousands, are
/// written in full instead of with a positive exponent.
inline QString numberText(double value)
{
  return value >= 100 && value < 1e6 ? QString::number(value, 'f', 0)
                                     : QString::number(value, 'g', 3);
}

inline QString countText(double count)
{
  return QLocale(QLocale::English).toString(count, 'f', 0);
}

inline QString errorText(double error)
{
  const bool isPlain = error == 0 || (error >= 0.001 && error < 1e5);
  return isPlain
    ? QString::number(QString::number(error, 'g', 2).toDouble())
    : QString::number(error, 'e', 1).replace("e-0", "e-").replace("e+0", "e").remove('+');
}

inline QString sizeText(double bytes)
{
  const char* const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB" };
  int unit = 0;
  for (; bytes >= 1000 && unit < 5; ++unit)
  {
    bytes /= 1024;
  }
  return numberText(bytes) + ' ' + units[unit];
}

inline QString decibelText(double psnr)
{
  return std::isfinite(psnr) ? QString::number(psnr, 'f', 0) + " dB" : QString(QChar(0x221E));
}

inline QString timeText(double seconds)
{
  return seconds < 1 ? QString::number(1000 * seconds, 'f', 0) + " ms" : numberText(seconds) + " s";
}

/// Rounds to two significant digits, which is as precisely as a mouse can point.
inline double roundedForDragging(double value)
{
  return QString::number(value, 'g', 2).toDouble();
}

} // namespace vkern::ui
