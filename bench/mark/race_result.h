#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "bench/mark/race.h"

namespace g1 {

struct RaceResult {
  std::string heap;  // a shape, a workload or a file
  std::string layout;
  std::uint64_t seed = 0;
  std::size_t objects = 0;
  std::size_t dangling_references = 0;
  std::size_t regions = 0;
  std::size_t region_bytes = 0;
  std::size_t cache_bytes = 0;
  ReferenceTrace trace;
  std::vector<Entrant> entrants;
};

/// docs/mark.md has the keys.
nlohmann::json race_json(const RaceResult& result);

/// What `race_json` returned, for people.
std::string race_table(const nlohmann::json& json);

}  // namespace g1
