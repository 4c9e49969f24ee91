#include "g1/policy/young_bounds.h"

#include <algorithm>

#include "g1/policy/arithmetic.h"

namespace g1 {

YoungBounds young_bounds(const Settings& settings, const Occupancy& heap) {
  const auto at_least_one = [](std::size_t regions) { return std::max<std::size_t>(regions, 1); };
  if (settings.new_ratio_given && !settings.new_size_given && !settings.max_new_size_given) {
    const std::size_t regions = at_least_one(heap.committed / (std::min(settings.new_ratio, heap.committed) + 1));
    return {regions, regions, true};
  }

  const auto bound = [&](bool given, std::size_t bytes, std::size_t percent) {
    return at_least_one(given ? bytes / heap.region_bytes : percent_rounded_down(heap.committed, percent));
  };
  const std::size_t min = bound(settings.new_size_given, settings.new_size, settings.g1_new_size_percent);
  const std::size_t max = bound(settings.max_new_size_given, settings.max_new_size, settings.g1_max_new_size_percent);
  // Where the two cross, a bound that was given beats one that was derived.
  if (!settings.new_size_given) return {std::min(min, max), max, false};
  return {min, std::max(min, max), settings.max_new_size_given && min >= max};
}

}  // namespace g1
