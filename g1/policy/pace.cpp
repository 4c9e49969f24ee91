#include "g1/policy/pace.h"

#include <algorithm>

#include "g1/policy/card_limit.h"
#include "g1/policy/pause_cost.h"

namespace g1 {

Pace choose_pace(const Settings& settings, const Predictor& predictor, const Occupancy& heap, NextPause next,
                 const CardBacklog& cards) {
  constexpr double some_cards = 1e6;
  const double cards_per_ms = some_cards / std::max(predictor.cards_ms(some_cards, next.what), shortest_measurable_ms);
  const double one_table = std::max(card_budget_ms(settings) * cards_per_ms, fewest_cards(settings));
  const bool refines = settings.g1_conc_refinement_threads > 0;
  // One card table fills while the other is swept.
  const double dirty = refines ? std::min(real(cards.dirty), 2 * one_table) : real(cards.dirty);
  // What matters now is whether one more region fits, with its share of cards.
  const double young = real(cards.young) * real(heap.eden + 1) / real(std::max<std::size_t>(heap.eden, 1));
  next.pending_cards = young + dirty;

  Occupancy before_eden = heap;
  before_eden.eden = 0;
  const YoungSize size = choose_young_size(settings, predictor, before_eden, next);
  Pace pace{.eden_regions = std::max(size.eden_regions, heap.eden)};
  if (!refines) return pace;

  const double pause_ms = size.base_ms + predict_eden_ms(predictor, pace.eden_regions, next.what);
  const double affordable = dirty + ((real(settings.max_gc_pause_millis) - pause_ms) * cards_per_ms);
  // The cards that the last pause left have until eden is full to go.
  const double grace = real(cards.carried) * real(pace.eden_regions - heap.eden) / real(pace.eden_regions);
  const double least = pause_ms > real(settings.max_gc_pause_millis) ? one_table : 2 * one_table;
  pace.tolerated_dirty_cards = clamped_count(std::max(affordable, least) + grace);
  return pace;
}

}  // namespace g1
