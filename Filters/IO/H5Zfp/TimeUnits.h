// CF's units of time, such as "hours since 2000-01-01 06:00", in each of its calendars.
#pragma once

#include <string>
#include <vector>

namespace vkern::h5zfp
{

/// Throws InputError if the units differ, and one cannot be expressed in the other.
std::vector<double> convertTimes(std::vector<double> times, const std::string& from,
  const std::string& to, const std::string& calendar);

} // namespace vkern::h5zfp
