#include "Sparse/MergeFormats.h"

#include "core/Error.h"
#include "sparse/ChannelValues.h"

namespace vkern
{
namespace
{

using Formats = std::map<std::string, sparse::Format>;

Formats formatsIn(const std::vector<sparse::Cover>& covers)
{
  Formats formats;
  for (const sparse::Format& format : flatMapped(covers, &sparse::Cover::formats))
  {
    sparse::Format& known = formats.try_emplace(format.name, format).first->second;
    known = mergedFormatOf(known, format, sparse::Operation::Last);
  }
  return formats;
}

} // namespace

MergeFormats::MergeFormats(const std::vector<sparse::Cover>& first,
  const std::vector<sparse::Cover>& second, sparse::Operation operation)
  : formats_(formatsIn(first))
{
  for (const auto& [name, other] : formatsIn(second))
  {
    const auto [entry, isNew] = formats_.try_emplace(name, other);
    sparse::Format& format = entry->second;
    const bool hasIntegers = !isFloating(format.type) || !isFloating(other.type);
    format = isNew ? format : mergedFormatOf(format, other, operation);
    if (hasIntegers && isFloating(format.type))
    {
      format.fills.clear(); // NaN takes their place
    }
  }
  for (auto& entry : formats_)
  {
    sparse::Format& format = entry.second;
    const auto isUseless = [&](double fill)
    { return !isFloating(format.type) && !sparse::holdsInteger(format.type, fill); };
    eraseIf(format.fills, isUseless);
  }
}

bool MergeFormats::adaptTo(const std::vector<sparse::MergeResult>& results, const Ranks& ranks)
{
  const auto namesIn = [&](std::set<std::string> sparse::MergeResult::* member)
  {
    const auto listIn = [&](const sparse::MergeResult& result)
    { return std::vector((result.*member).begin(), (result.*member).end()); };
    const std::vector<std::string> names = ranks.allGatherV(flatMapped(results, listIn));
    return std::set<std::string>(names.begin(), names.end());
  };
  const std::set<std::string> exceeding = namesIn(&sparse::MergeResult::exceedingFloat32);
  const std::set<std::string> colliding = namesIn(&sparse::MergeResult::needingOtherFill);
  for (const std::string& name : exceeding)
  {
    formats_.at(name) = converted(formats_.at(name), ScalarType::Float64);
  }
  for (const std::string& name : colliding)
  {
    sparse::Format& format = formats_.at(name);
    if (!withOtherFill_.insert(name).second)
    {
      throw InputError("The merged values of array '" + name +
        "' leave none to mark the missing ones. Convert the array to double, or leave it out.");
    }
    format.fills.clear();
    format = isFloating(format.type) ? format : withWiderFill(format);
  }
  return !exceeding.empty() || !colliding.empty();
}

} // namespace vkern
