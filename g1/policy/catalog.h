// The policies and predictors that can be named on the command line.
#pragma once

#include <memory>
#include <span>
#include <string_view>

namespace g1 {

class Policy;
class Predictor;
struct Settings;

using PolicyFactory = std::unique_ptr<Policy>(const Settings&, std::unique_ptr<Predictor>);
using PredictorFactory = std::unique_ptr<Predictor>(const Settings&);

// Each is defined in a file of its own, and listed in catalog.cpp.
PolicyFactory make_hotspot_policy;
PredictorFactory make_cautious_predictor;
PredictorFactory make_hotspot_predictor;

struct PolicyEntry {
  std::string_view name;
  std::string_view summary;
  PolicyFactory* make;
};

struct PredictorEntry {
  std::string_view name;
  std::string_view summary;
  PredictorFactory* make;
};

std::span<const PolicyEntry> policy_catalog();
std::span<const PredictorEntry> predictor_catalog();

}  // namespace g1
