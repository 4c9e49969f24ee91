// Which old regions a mixed phase collects, and in what order: by the garbage they give back per predicted millisecond.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "g1/options/settings.h"
#include "g1/policy/decisions.h"
#include "g1/policy/predictor.h"

namespace g1 {

/// The old regions that each mixed pause must take to finish in G1MixedGCCountTarget pauses.
std::size_t min_old_regions(const Settings& settings, std::size_t candidates);

/// Filters by liveness, sorts, prunes the allowed waste from the inefficient end, and groups the rest.
CandidateChoice select_candidates(const Settings& settings, const Predictor& predictor, const Occupancy& heap,
                                  std::span<const MarkedRegion> regions);

/// Indices into `groups`, the most efficient first. Equals keep their order.
std::vector<std::size_t> efficiency_order(const Predictor& predictor, const Occupancy& heap,
                                          std::span<const GroupFacts> groups);

}  // namespace g1
