// Turns the properties of ZFPCompress into a request for each array.
#pragma once

#include "encoding/Request.h"

#include <map>
#include <string>

class vtkDataSet;

namespace vkern
{

/// Throws InputError unless `mode` is one of vtkZFPCompress::Modes.
Mode checkedMode(int mode);

/// Throws InputError, naming `property`, if `parameter` is out of the mode's range.
double checkedParameter(Mode mode, double parameter, const std::string& property);

/// Returns the settings that matter in the request's mode, as text. Files keep this text, so it
/// must stay the same in later releases.
std::string settingsOf(const Request& request);

/// The modes and parameters of the arrays that the property ArraySettings names.
class ArraySettings
{
public:
  ArraySettings() = default;

  /// `triples` has each array's name, mode and parameter. Throws InputError if they are malformed,
  /// or if a name is on none of the `grids`.
  ArraySettings(const std::vector<std::string>& triples, const std::vector<vtkDataSet*>& grids);

  /// Returns `general`, with the array's own mode and parameter if it has any.
  Request requestFor(const std::string& array, Request general) const;

private:
  std::map<std::string, std::pair<Mode, double>> settings_;
};

} // namespace vkern
