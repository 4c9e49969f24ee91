#include "g1/policy/catalog.h"

#include <fmt/core.h>

#include <array>
#include <string>

#include "g1/policy/policy.h"
#include "g1/policy/predictor.h"
#include "regions/errors.h"

namespace g1 {
namespace {

constexpr std::array policies{
    PolicyEntry{"hotspot", "JDK 25's rules for young size, tenuring, marking, mixed pauses and growth",
                make_hotspot_policy},
};

constexpr std::array predictors{
    PredictorEntry{"hotspot", "JDK 25's decaying mean of each unit cost, plus a margin", make_hotspot_predictor},
};

template <class Entry>
const Entry& entry_named(std::span<const Entry> catalog, std::string_view kind, std::string_view name) {
  std::string names;
  for (const Entry& entry : catalog) {
    if (entry.name == name) return entry;
    names.append(names.empty() ? "" : ", ").append(entry.name);
  }
  throw BadInput(fmt::format("unknown {} '{}'; choose from {}", kind, name, names));
}

}  // namespace

std::span<const PolicyEntry> policy_catalog() { return policies; }
std::span<const PredictorEntry> predictor_catalog() { return predictors; }

std::unique_ptr<Policy> make_policy(const Settings& settings) {
  const PolicyEntry& policy = entry_named(policy_catalog(), "policy", settings.policy);
  return policy.make(settings, entry_named(predictor_catalog(), "predictor", settings.predictor).make(settings));
}

}  // namespace g1
