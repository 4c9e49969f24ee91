#include "g1/policy/card_limit.h"

#include <algorithm>

#include "g1/policy/arithmetic.h"

namespace g1 {

double card_budget_ms(const Settings& settings) {
  return real(settings.max_gc_pause_millis) * percent_as_share(settings.g1_rset_updating_pause_time_percent);
}

double fewest_cards(const Settings& settings) {
  return real(settings.parallel_gc_threads) * real(settings.g1_update_buffer_size);
}

std::size_t next_card_limit(const Settings& settings, const EvacuationCosts& work, std::size_t limit) {
  const double fewest = fewest_cards(settings);
  if (real(work.pending_cards) < fewest || work.cards_ms < shortest_measurable_ms) return limit;

  const double affordable = card_budget_ms(settings) * real(work.pending_cards + work.remset_cards) / work.cards_ms;
  return clamped_count(std::max(limit == no_card_limit ? affordable : (affordable + real(limit)) / 2, fewest));
}

}  // namespace g1
