#include "IO/H5Zfp/TimeUnits.h"

#include "IO/H5Zfp/Attributes.h"
#include "core/Error.h"

#include <cmath>
#include <map>
#include <optional>
#include <regex>

namespace vkern::h5zfp
{
namespace
{

constexpr double kDay = 86400;
constexpr std::size_t kLongestUnits = 100; // std::regex recurses for each letter.

/// Both are in seconds.
struct Units
{
  double length;
  std::optional<double> origin;
};

/// Counts from a day that depends on the calendar. Years start in March, so leap days end them.
std::optional<double> dayNumberOf(int year, int month, int day, const std::string& calendar)
{
  const double years = year - (month < 3 ? 1 : 0);
  const int dayOfYear = (153 * ((month + 9) % 12) + 2) / 5 + day;
  const double noLeap = 365 * years + dayOfYear;
  const double julian = noLeap + std::floor(years / 4) - 2;
  const double gregorian = julian + 2 - std::floor(years / 100) + std::floor(years / 400);
  const double mixed = std::tuple(year, month, day) < std::tuple(1582, 10, 15) ? julian : gregorian;
  const std::map<std::string, double> numbers = { { "", mixed }, { "standard", mixed },
    { "gregorian", mixed }, { "proleptic_gregorian", gregorian }, { "julian", julian },
    { "noleap", noLeap }, { "365_day", noLeap }, { "all_leap", noLeap + years },
    { "366_day", noLeap + years }, { "360_day", 360.0 * year + 30 * month + day } };
  const auto found = numbers.find(calendar);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

/// Months and years are left out, as their lengths are ambiguous.
std::optional<Units> parse(const std::string& units, const std::string& calendar)
{
  static const std::map<std::string, double> lengths = { { "nanosecond", 1e-9 },
    { "microsecond", 1e-6 }, { "millisecond", 1e-3 }, { "second", 1 }, { "sec", 1 }, { "s", 1 },
    { "minute", 60 }, { "min", 60 }, { "hour", 3600 }, { "hr", 3600 }, { "h", 3600 },
    { "day", kDay }, { "d", kDay } };
  static const std::regex pattern(R"( *([a-z]+?)s?(?: +since +(-?\d{1,6})-(\d\d?)-(\d\d?))"
                                  R"((?:[ t]+(\d\d?)(?::(\d\d?))?(?::(\d\d?)(?:\.(\d{0,9}))?)?)?)"
                                  R"( *(?:z|utc|([+-])(\d\d?):?(\d\d)?)?)? *)");
  const std::string text = inLowerCase(units);
  std::smatch parts;
  if (text.size() > kLongestUnits || !std::regex_match(text, parts, pattern) ||
    lengths.count(parts[1]) == 0)
  {
    return std::nullopt;
  }
  if (!parts[2].matched)
  {
    return Units{ lengths.at(parts[1]), std::nullopt };
  }
  const auto number = [&](int part) { return parts.length(part) > 0 ? std::stoi(parts[part]) : 0; };
  const auto day = dayNumberOf(number(2), number(3), number(4), inLowerCase(calendar));
  const double clock =
    3600 * number(5) + 60 * number(6) + number(7) + number(8) / std::pow(10, parts.length(8));
  const double zone = (parts[9] == "-" ? -60 : 60) * (60 * number(10) + number(11));
  return day ? std::optional(Units{ lengths.at(parts[1]), kDay * *day + clock - zone })
             : std::nullopt;
}

} // namespace

std::vector<double> convertTimes(std::vector<double> times, const std::string& from,
  const std::string& to, const std::string& calendar)
{
  if (from == to)
  {
    return times;
  }
  const std::optional<Units> own = parse(from, calendar);
  const std::optional<Units> wanted = parse(to, calendar);
  if (!own || !wanted || own->origin.has_value() != wanted->origin.has_value())
  {
    throw InputError("its times in '" + from + "' cannot be converted to '" + to + "'");
  }
  const double shift = own->origin.value_or(0) - wanted->origin.value_or(0);
  for (double& time : times)
  {
    time = (time * own->length + shift) / wanted->length;
  }
  return times;
}

} // namespace vkern::h5zfp
