#include "Compression/CompressionSettings.h"

#include "Core/Execution.h"
#include "Grid/Volume.h"
#include "core/Error.h"

#include <vtkDataSetAttributes.h>

#include <charconv>
#include <cmath>
#include <set>

namespace vkern
{
namespace
{

// In the order of Mode.
constexpr std::array<const char*, 6> kModeNames{ "Error Bound", "Fixed Rate", "Fixed Accuracy",
  "Fixed Precision", "Lossless", "Pointwise Bound" };

constexpr const char* kModeList = "'Error Bound', 'Pointwise Bound', 'Fixed Rate', 'Fixed "
                                  "Accuracy', 'Fixed Precision' or 'Lossless'";

constexpr const char* kExample = "as in ['Density', 'Pointwise Bound', '0.01']";

/// Returns the shortest text that reads back as `value`, in any locale.
std::string textOf(double value)
{
  char text[32];
  return { text, std::to_chars(text, std::end(text), value).ptr };
}

Mode modeOf(const std::string& array, const std::string& text)
{
  const auto* const found = std::find(kModeNames.begin(), kModeNames.end(), text);
  if (found == kModeNames.end())
  {
    throw InputError("ArraySettings gives '" + array + "' the mode '" + text +
      "', but it must be " + kModeList + ".");
  }
  return static_cast<Mode>(found - kModeNames.begin());
}

double parameterOf(const std::string& array, Mode mode, const std::string& text)
{
  if (mode == Mode::Lossless)
  {
    return 0;
  }
  const char* first = text.data() + std::min(text.find_first_not_of(" +"), text.size());
  const char* end = std::max(first, text.data() + (text.find_last_not_of(' ') + 1));
  double value = 0;
  if (const auto [last, error] = std::from_chars(first, end, value);
    last != end || error != std::errc())
  {
    throw InputError("ArraySettings gives '" + array + "' the parameter '" + text +
      "', but it must be a number, " + kExample + ".");
  }
  return checkedParameter(mode, value, "The parameter of '" + array + "' in ArraySettings");
}

std::set<std::string> arrayNamesOn(const std::vector<vtkDataSet*>& grids)
{
  std::set<std::string> names;
  for (vtkDataSet* grid : grids)
  {
    for (const bool onCells : { false, true })
    {
      for (vtkDataArray* array : dataArraysIn(attributesOf(grid, onCells)))
      {
        names.insert(nameOf(array));
      }
    }
  }
  return names;
}

} // namespace

Mode checkedMode(int mode)
{
  if (mode < 0 || mode >= static_cast<int>(kModeNames.size()))
  {
    throw InputError(std::string("Mode must be ") + kModeList + ".");
  }
  return static_cast<Mode>(mode);
}

double checkedParameter(Mode mode, double parameter, const std::string& property)
{
  switch (mode)
  {
    case Mode::PointwiseBound:
      return checked(property, parameter, parameter > 0 && parameter < 1,
        "above 0 and below 1 in Pointwise Bound, where 0.01 keeps each value within 1%");
    case Mode::FixedRate:
      return checked(property, parameter, parameter > 0 && parameter <= 64,
        "above 0 and at most 64 bits per value");
    case Mode::FixedPrecision:
      return checked(property, parameter,
        parameter >= 1 && parameter <= 64 && parameter == std::floor(parameter),
        "from 1 to 64 bit planes");
    case Mode::Lossless:
      return 0;
    default:
      return checked(property, parameter, parameter > 0 && std::isfinite(parameter),
        "a finite number above 0. Mode 'Lossless' has no error");
  }
}

std::string settingsOf(const Request& request)
{
  std::string text = kModeNames[static_cast<int>(request.mode)];
  if (request.mode != Mode::Lossless)
  {
    const bool isRelative = request.mode == Mode::ErrorBound && request.isRelative;
    const bool protects = isRelative && request.protectsSmallValues;
    const bool hasFloor =
      request.noiseFloor > 0 && (protects || request.mode == Mode::PointwiseBound);
    text += " " + textOf(request.parameter);
    text += isRelative ? ", Relative" : "";
    text += protects ? ", ProtectSmallValues" : "";
    text += hasFloor ? ", NoiseFloor " + textOf(request.noiseFloor) : "";
    text += request.lossyIntegers ? ", LossyIntegers" : "";
  }
  return text + (request.findsSentinels ? ", AutoFill" : "");
}

ArraySettings::ArraySettings(
  const std::vector<std::string>& triples, const std::vector<vtkDataSet*>& grids)
{
  if (triples.size() % 3 != 0)
  {
    throw InputError("ArraySettings must have a name, a mode and a parameter for each array, " +
      std::string(kExample) + ", but its length is " + std::to_string(triples.size()) + ".");
  }
  const std::set<std::string> present =
    triples.empty() ? std::set<std::string>() : arrayNamesOn(grids);
  for (std::size_t first = 0; first < triples.size(); first += 3)
  {
    const std::string& name = triples[first];
    const Mode mode = modeOf(name, triples[first + 1]);
    if (!settings_.try_emplace(name, mode, parameterOf(name, mode, triples[first + 2])).second)
    {
      throw InputError("ArraySettings names '" + name + "' twice. Remove one of the entries.");
    }
    if (!grids.empty() && present.count(name) == 0)
    {
      const std::string list =
        joinedText(present, ", ", [](const std::string& other) { return "'" + other + "'"; });
      throw InputError("ArraySettings names '" + name +
        "', but the input has no such numeric array. It has: " + (list.empty() ? "none" : list) +
        ".");
    }
  }
}

Request ArraySettings::requestFor(const std::string& array, Request general) const
{
  if (const auto own = settings_.find(array); own != settings_.end())
  {
    std::tie(general.mode, general.parameter) = own->second;
  }
  return general;
}

} // namespace vkern
