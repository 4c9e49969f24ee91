#include "g1/policy/young_size.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "g1/policy/pause_cost.h"
#include "g1/policy/young_bounds.h"

namespace g1 {
namespace {

/// Copy buffers are expected to waste a tenth of their space.
constexpr double copy_buffer_overhead = 1.1;

struct Eden {
  std::size_t regions = 0;
  std::string_view reason;
};

bool survivors_fit(const Settings& settings, const Predictor& predictor, const Occupancy& heap, std::size_t eden) {
  if (eden >= heap.free_committed()) return false;
  const double margin = copy_buffer_overhead / percent_as_share(settings.g1_confidence_percent);
  return predictor.live_eden_bytes(eden) * margin <= real((heap.free_committed() - eden) * heap.region_bytes);
}

/// `obstacle` names what forbids an eden of some size, and is empty if nothing does.
template <class Obstacle>
Eden largest_eden(std::size_t min, std::size_t max, const Obstacle& obstacle) {
  if (!obstacle(min).empty()) return {min, "the lower bound, although it may not fit the pause goal or the free space"};
  if (obstacle(max).empty()) return {max, "the upper bound"};
  while (max - min > 1) {
    const std::size_t middle = min + (max - min) / 2;
    (obstacle(middle).empty() ? min : max) = middle;
  }
  return {min, obstacle(max)};
}

/// Eden may have the free regions outside the reserve and a part of those inside it.
std::size_t eden_limit(const Settings& settings, const Occupancy& heap, const YoungBounds& bounds) {
  const std::size_t reserve = percent_rounded_up(heap.committed, settings.g1_reserve_percent);
  const std::size_t usable_reserve = std::min({bounds.min, ceil_div<std::size_t>(reserve, 2), heap.free_committed()});
  return std::max<std::size_t>(excess_over(heap.free_committed(), reserve) + usable_reserve, 1);
}

}  // namespace

YoungSize choose_young_size(const Settings& settings, const Predictor& predictor, const Occupancy& heap,
                            const NextPause& next) {
  const YoungBounds bounds = young_bounds(settings, heap);
  YoungSize size;
  size.min_regions = std::max(bounds.min, heap.survivor + 1);
  size.max_regions = std::max(bounds.max, size.min_regions);
  const double cards = next.pending_cards.value_or(predictor.pending_cards(next.what));
  size.base_ms = predict_base_ms(predictor, heap, cards, next.what) + next.old_regions_ms;
  const auto pause_ms = [&](std::size_t eden) { return size.base_ms + predict_eden_ms(predictor, eden, next.what); };

  Eden eden{size.min_regions - heap.survivor, "the young size is fixed"};
  if (!bounds.fixed) {
    const std::size_t max_eden = size.max_regions - heap.survivor;
    eden = largest_eden(eden.regions, max_eden, [&](std::size_t regions) -> std::string_view {
      if (pause_ms(regions) > real(settings.max_gc_pause_millis)) return "the most that meets the pause goal";
      if (!survivors_fit(settings, predictor, heap, regions)) return "the most that leaves room for its survivors";
      return {};
    });
    const std::size_t filled =
        clamped_count(std::ceil(predictor.eden_regions_per_ms() * next.earliest_in_ms), max_eden);
    if (filled > eden.regions) eden = {filled, "enough to keep the pause interval"};
  }
  size.desired_regions = eden.regions + heap.survivor;

  const std::size_t limit = eden_limit(settings, heap, bounds);
  if (eden.regions > limit) eden = {limit, "the most that spares the reserve"};
  size.eden_regions = eden.regions;
  size.predicted_ms = pause_ms(eden.regions);
  size.reason = eden.reason;
  return size;
}

}  // namespace g1
