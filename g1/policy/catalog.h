// The policies and predictors that can be named on the command line.
#pragma once

#include <memory>
#include <span>
#include <string_view>

namespace g1 {

class Policy;
class Predictor;
struct Settings;

struct PolicyEntry {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Policy> (*make)(const Settings&, std::unique_ptr<Predictor>);
};

struct PredictorEntry {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Predictor> (*make)(const Settings&);
};

std::span<const PolicyEntry> policy_catalog();
std::span<const PredictorEntry> predictor_catalog();

}  // namespace g1
