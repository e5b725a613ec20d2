#include "IO/H5Zfp/Selection.h"

#include "core/Collections.h"
#include "core/Error.h"

#include <vtkDataArraySelection.h>

namespace vkern::h5zfp
{
namespace
{

/// An entry of the catalog as a field, or the reason why it is none.
struct Candidate
{
  const Catalog::Entry* entry;
  std::optional<Field> field{};
  std::string problem{};

  std::string failure() const { return failureOf(entry->name, problem); }
};

Candidate candidateOf(const Catalog::Entry& entry, const Settings& settings)
{
  try
  {
    return entry.problem.empty() ? Candidate{ &entry, Field(entry.name, *entry.variable, settings) }
                                 : Candidate{ &entry, std::nullopt, entry.problem };
  }
  catch (const InputError& error)
  {
    return { &entry, std::nullopt, error.what() };
  }
}

bool isZfpData(const Field& field)
{
  return field.variable().storage.usesZfp && !field.variable().isCoordinate;
}

/// Returns whether the user would miss a dataset that cannot be read.
bool isMissed(const Catalog::Entry& entry)
{
  const Variable* variable = entry.variable;
  if (!variable)
  {
    return !entry.isBrokenLink;
  }
  return allOf(variable->axes, [](const Axis& axis) { return axis.length > 0; }) &&
    (variable->storage.usesZfp || !entry.problem.empty());
}

/// Prefers ZFP, then data to coordinates, then more axes, and then the size with the most values.
const Field* mainFieldOf(const std::vector<Candidate>& candidates)
{
  const bool hasLosses = anyOf(
    candidates, [](const Candidate& each) { return !each.field && !each.entry->problem.empty(); });
  std::vector<const Field*> fields;
  std::map<Index3, double> valuesOfSize;
  for (const Candidate& candidate : candidates)
  {
    // Where the data cannot be read, its error says more than its coordinates do.
    if (candidate.field && !(hasLosses && candidate.field->variable().isCoordinate))
    {
      fields.push_back(&*candidate.field);
      const auto [x, y, z] = fields.back()->size();
      valuesOfSize[{ x, y, z }] += static_cast<double>(x * y) * static_cast<double>(z);
    }
  }
  const auto rankOf = [&](const Field* field)
  {
    return std::tuple(isZfpData(*field), !field->variable().isCoordinate,
      vkern::dimsOf(field->size()), valuesOfSize[field->size()]);
  };
  const auto best = std::max_element(fields.begin(), fields.end(),
    [&](const Field* first, const Field* second) { return rankOf(first) < rankOf(second); });
  return best == fields.end() ? nullptr : *best;
}

/// Returns each listed name with its state. A search of the list itself would take quadratic time.
std::map<std::string, bool> statesIn(vtkDataArraySelection* arrays)
{
  std::map<std::string, bool> states;
  for (int place = 0; place < arrays->GetNumberOfArrays(); ++place)
  {
    states.emplace(arrays->GetArrayName(place), arrays->GetArraySetting(place) != 0);
  }
  return states;
}

std::string whyNothingIn(const std::vector<Candidate>& candidates)
{
  const auto unreadable = std::min_element(candidates.begin(), candidates.end(),
    [](const Candidate& first, const Candidate& second)
    {
      const auto rankOf = [](const Candidate& each)
      { return std::pair(each.field.has_value(), !isMissed(*each.entry)); };
      return rankOf(first) < rankOf(second);
    });
  return candidates.empty()   ? "it has no dataset of numbers"
    : mainFieldOf(candidates) ? "no dataset is selected"
                              : unreadable->failure();
}

} // namespace

Selection::Selection(Contents& contents, vtkDataArraySelection* arrays, const Settings& settings)
{
  const std::vector<Candidate> candidates = mapped(contents.catalog.entries(),
    [&](const Catalog::Entry& entry) { return candidateOf(entry, settings); });
  const std::map<std::string, bool> states = statesIn(arrays);
  const auto domainOf = [&](const Field& field)
  { return contents.coordinates.domainOf(field, settings); };

  // Takes the field if it suits those that were taken before, and else returns the difference.
  const auto take = [&](const Field& field) -> std::string
  {
    domain = fields.empty() ? domainOf(field) : domain;
    std::string difference =
      field.size() == domain.size ? domain.differenceTo(domainOf(field)) : "size";
    if (difference.empty())
    {
      domain.include(domainOf(field));
      fields.push_back(field);
    }
    return difference;
  };

  std::vector<const Candidate*> unlisted;
  for (const Candidate& candidate : candidates)
  {
    if (const auto state = states.find(candidate.entry->name); state == states.end())
    {
      unlisted.push_back(&candidate);
    }
    else if (!state->second)
    {
      continue;
    }
    else if (!candidate.field)
    {
      failures.push_back(candidate.failure());
    }
    else if (const std::string difference = take(*candidate.field); !difference.empty())
    {
      throw InputError("'" + fields.front().name() + "' and '" + candidate.entry->name +
        "' differ in " + difference +
        ". Select datasets that do not, and open the file again for the others");
    }
  }

  const Field* main = fields.empty() && !unlisted.empty() ? mainFieldOf(candidates) : nullptr;
  if (main && states.count(main->name()) == 0)
  {
    take(*main);
  }
  for (const Candidate* candidate : unlisted)
  {
    const std::optional<Field>& field = candidate->field;
    arrays->AddArray(
      candidate->entry->name.c_str(), field && (&*field == main || take(*field).empty()));
  }
  if (fields.empty())
  {
    throw InputError(failures.empty() ? whyNothingIn(candidates) : failures.front());
  }
  for (const Candidate* candidate : unlisted)
  {
    if (!candidate->field && isMissed(*candidate->entry))
    {
      settings.warn("the reader leaves out " + candidate->failure());
    }
  }
  const std::vector<Field> others = filtered(fields, std::not_fn(isZfpData));
  eraseIf(fields, std::not_fn(isZfpData));
  append(fields, others);
}

} // namespace vkern::h5zfp
