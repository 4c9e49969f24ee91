#include "g1/policy/catalog.h"

#include <array>

#include "g1/policy/policy.h"
#include "g1/policy/predictor.h"
#include "regions/catalog.h"

namespace g1 {
namespace {

constexpr std::array policies{
    PolicyEntry{"hotspot", "JDK 25's rules for young size, tenuring, marking, mixed pauses and growth",
                make_hotspot_policy},
};

constexpr std::array predictors{
    PredictorEntry{"cautious", "The hotspot predictor, raised by a high quantile of its own errors",
                   make_cautious_predictor},
    PredictorEntry{"hotspot", "JDK 25's decaying mean of each unit cost, plus a margin", make_hotspot_predictor},
};

}  // namespace

std::span<const PolicyEntry> policy_catalog() { return policies; }
std::span<const PredictorEntry> predictor_catalog() { return predictors; }

std::unique_ptr<Policy> make_policy(const Settings& settings) {
  const PolicyEntry& policy = find_named(policy_catalog(), settings.policy, "policy");
  return policy.make(settings, find_named(predictor_catalog(), settings.predictor, "predictor").make(settings));
}

}  // namespace g1
