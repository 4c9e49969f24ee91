#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>

#include "g1/options/options.h"

namespace g1 {

/// What it takes to repeat a run, and to judge how quiet its machine was. Never the environment, which holds secrets.
class Provenance {
 public:
  /// Notes the date and the load at the start.
  Provenance();
  /// Notes the load at the end.
  void end();

  [[nodiscard]] nlohmann::json json(const Options& options, std::uint64_t seed) const;

 private:
  std::chrono::system_clock::time_point date_ = std::chrono::system_clock::now();
  std::array<double, 3> load_at_start_{};
  std::array<double, 3> load_at_end_{};
};

}  // namespace g1
