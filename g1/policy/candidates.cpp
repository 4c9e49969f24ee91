#include "g1/policy/candidates.h"

#include <algorithm>
#include <numeric>

#include "g1/policy/pause_cost.h"

namespace g1 {
namespace {

std::size_t garbage_bytes(const Occupancy& heap, const GroupFacts& group) {
  return excess_over(group.regions * heap.region_bytes, group.live_bytes);
}

/// The first group is one pause's minimum, so that the first mixed pause need not overshoot it.
std::vector<std::vector<std::size_t>> split_into_groups(const Settings& settings, std::span<const std::size_t> rest) {
  std::vector<std::vector<std::size_t>> groups;
  while (!rest.empty()) {
    const std::size_t wanted =
        groups.empty() ? min_old_regions(settings, rest.size()) : settings.g1_old_cset_group_size;
    const auto group = rest.first(std::min(wanted, rest.size()));
    groups.emplace_back(group.begin(), group.end());
    rest = rest.subspan(group.size());
  }
  return groups;
}

}  // namespace

std::size_t min_old_regions(const Settings& settings, std::size_t candidates) {
  return ceil_div(candidates, std::max<std::size_t>(settings.g1_mixed_gc_count_target, 1));
}

std::vector<std::size_t> efficiency_order(const Predictor& predictor, const Occupancy& heap,
                                          std::span<const GroupFacts> groups) {
  std::vector<double> efficiency(groups.size());
  std::ranges::transform(groups, efficiency.begin(), [&](const GroupFacts& group) {
    return real(garbage_bytes(heap, group)) / std::max(predict_group_ms(predictor, group), shortest_measurable_ms);
  });
  std::vector<std::size_t> order(groups.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return efficiency[a] != efficiency[b] ? efficiency[a] > efficiency[b] : a < b;
  });
  return order;
}

CandidateChoice select_candidates(const Settings& settings, const Predictor& predictor, const Occupancy& heap,
                                  std::span<const MarkedRegion> regions) {
  const std::size_t live_limit = percent_rounded_down(heap.region_bytes, settings.g1_mixed_gc_live_threshold_percent);
  std::vector<std::size_t> indices;
  std::vector<GroupFacts> facts;
  for (const MarkedRegion& region : regions) {
    if (region.live_bytes >= live_limit) continue;
    indices.push_back(region.index);
    // There is no remembered set yet: each incoming reference counts as a card.
    facts.push_back({.regions = 1, .live_bytes = region.live_bytes, .remset_cards = region.incoming_references});
  }

  CandidateChoice choice;
  choice.considered_regions = regions.size();
  choice.qualified_regions = facts.size();
  choice.allowed_waste_bytes = percent_rounded_down(heap.committed_bytes(), settings.g1_heap_waste_percent);
  choice.reason = facts.empty() ? "no region is under the liveness threshold" : "pruned down to one pause's minimum";

  std::vector<std::size_t> kept = efficiency_order(predictor, heap, facts);
  while (kept.size() > min_old_regions(settings, facts.size())) {
    const std::size_t waste = choice.pruned_bytes + garbage_bytes(heap, facts[kept.back()]);
    if (waste > choice.allowed_waste_bytes) {
      choice.reason = "pruned up to the allowed waste";
      break;
    }
    choice.pruned_bytes = waste;
    kept.pop_back();
  }
  choice.pruned_regions = facts.size() - kept.size();

  for (std::size_t& position : kept) position = indices[position];
  choice.groups = split_into_groups(settings, kept);
  return choice;
}

}  // namespace g1
