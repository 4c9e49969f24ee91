#include "g1/policy/old_groups.h"

#include <algorithm>
#include <string_view>

#include "g1/policy/pause_cost.h"
#include "g1/policy/young_bounds.h"

namespace g1 {
namespace {

/// This part of the time for old regions stays unplanned, as predictions err.
constexpr double spare_time_share = 0.2;

std::size_t regions_in(std::span<const GroupFacts> groups) {
  std::size_t regions = 0;
  for (const GroupFacts& group : groups) regions += group.regions;
  return regions;
}

/// Returns why it stopped.
std::string_view add_groups_while_they_fit(const Predictor& predictor, std::span<const GroupFacts> further,
                                           CollectionSetChoice& choice) {
  const double budget_ms = (choice.goal_ms - choice.predicted_young_ms) * (1 - spare_time_share);
  for (const GroupFacts& group : further) {
    // Tested before adding, so a group can overshoot it.
    if (choice.old_regions >= choice.max_old_regions) return "the maximum of old regions is reached";
    const double old_ms = choice.predicted_old_ms + predict_group_ms(predictor, group);
    if (old_ms >= budget_ms) return "no time for another group";
    choice.predicted_old_ms = old_ms;
    choice.old_regions += group.regions;
    ++choice.groups;
  }
  return "all candidates are taken";
}

}  // namespace

std::span<const GroupFacts> required_groups(std::span<const GroupFacts> candidates, std::size_t min_regions) {
  std::size_t groups = 0;
  for (std::size_t regions = 0; groups < candidates.size() && (groups == 0 || regions < min_regions); ++groups) {
    regions += candidates[groups].regions;
  }
  return candidates.first(groups);
}

double predict_groups_ms(const Predictor& predictor, std::span<const GroupFacts> groups) {
  double ms = 0;
  for (const GroupFacts& group : groups) ms += predict_group_ms(predictor, group);
  return ms;
}

CollectionSetChoice choose_old_groups(const Settings& settings, const Predictor& predictor, const Occupancy& heap,
                                      std::size_t pending_cards, std::span<const GroupFacts> candidates,
                                      std::size_t min_regions) {
  const Collecting what = collecting_with(candidates);
  CollectionSetChoice choice;
  choice.pending_cards = pending_cards;
  choice.goal_ms = real(settings.max_gc_pause_millis);
  choice.predicted_young_ms =
      predict_base_ms(predictor, heap, real(pending_cards), what) + predict_eden_ms(predictor, heap.eden, what);
  if (candidates.empty()) {
    choice.reason = "no candidates";
    return choice;
  }

  choice.available_groups = candidates.size();
  choice.available_regions = regions_in(candidates);
  choice.min_old_regions = min_regions;
  choice.max_old_regions =
      std::max(min_regions, percent_rounded_up(heap.committed, settings.g1_old_cset_region_threshold_percent));

  const auto required = required_groups(candidates, min_regions);
  choice.groups = required.size();
  choice.old_regions = regions_in(required);
  choice.predicted_old_ms = predict_groups_ms(predictor, required);
  choice.reason = young_bounds(settings, heap).fixed
                      ? "only the minimum, as the young size is fixed"
                      : add_groups_while_they_fit(predictor, candidates.subspan(required.size()), choice);
  return choice;
}

}  // namespace g1
