#include "g1/policy/heap_growth.h"

#include <algorithm>
#include <cmath>

#include "g1/policy/arithmetic.h"

namespace g1 {
namespace {

constexpr std::size_t costly_pauses_to_grow = 4;
constexpr double lowest_threshold = 0.01;

/// A heap under half its maximum grows more readily, in proportion.
double threshold_share(double target_share, const Occupancy& heap) {
  if (2 * heap.committed > heap.max) return target_share;
  return std::max(target_share * real(2 * heap.committed) / real(heap.max), lowest_threshold);
}

/// From a fifth of a step to two steps, by the excess over the threshold in units of the target share.
double steps_for(double excess) {
  if (excess < 1) return std::max(excess, 0.2);
  return std::clamp(1 + (excess - 1.5) / 2, 1.0, 2.0);
}

std::size_t regions_for(double steps, const Settings& settings, const Occupancy& heap) {
  const std::size_t uncommitted = heap.max - heap.committed;
  const double step =
      std::min(real(uncommitted * settings.g1_expand_by_percent_of_available) / 100, real(heap.committed));
  return clamped_count(std::max(std::ceil(steps * step), 1.0), uncommitted);
}

}  // namespace

Growth GrowthByPauseTime::decide(const Settings& settings, const Occupancy& heap, PauseShares shares) {
  const double target_share = 1 / (1 + real(settings.gc_time_ratio));
  Growth growth{.short_term_pause_share = shares.short_term,
                .long_term_pause_share = shares.long_term,
                .threshold_share = threshold_share(target_share, heap),
                .reason = "pauses are not over the threshold often enough"};
  if (heap.committed == heap.max) {
    growth.reason = "fully expanded";
    return growth;
  }

  if (shares.short_term > growth.threshold_share) {
    ++window_.costly_pauses;
    window_.costly_shares += shares.short_term;
  }
  const bool window_ends = window_.earlier_pauses == PauseHistory::length;
  if (window_.costly_pauses == costly_pauses_to_grow || (window_ends && shares.long_term > growth.threshold_share)) {
    const double share = window_ends ? shares.long_term : window_.costly_shares / real(window_.costly_pauses);
    growth.regions = regions_for(steps_for((share - growth.threshold_share) / target_share), settings, heap);
    growth.reason = window_ends ? "the long-term pause share is over the threshold" : "four pauses over the threshold";
  }

  if (growth.regions > 0 || window_ends) {
    window_ = {};
  } else if (window_.costly_pauses > 0) {
    ++window_.earlier_pauses;
  }
  return growth;
}

Growth growth_by_free_ratio(const Settings& settings, const Occupancy& heap, std::size_t request_bytes) {
  // Eden is left out: most of it is garbage that the next pause frees.
  const double used = real(heap.in_use() - heap.eden) + real(request_bytes) / real(heap.region_bytes);
  const std::size_t used_percent = excess_over(100, settings.min_heap_free_ratio);
  const std::size_t wanted =
      used_percent == 0 ? heap.max : clamped_count(std::ceil(used * 100 / real(used_percent)), heap.max);
  const std::size_t regions = excess_over(wanted, heap.committed);
  if (regions > 0) return {.regions = regions, .reason = "less than MinHeapFreeRatio is free"};
  return {.reason = heap.committed == heap.max ? "fully expanded" : "enough is free"};
}

}  // namespace g1
