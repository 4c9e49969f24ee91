// A pause's predicted length, put together from a predictor's parts: base + eden + each group of old regions.
#pragma once

#include <cstddef>
#include <span>

#include "g1/policy/arithmetic.h"
#include "g1/policy/predictor.h"

namespace g1 {

inline Collecting collecting_with(std::span<const GroupFacts> candidates) {
  return candidates.empty() ? Collecting::young_only : Collecting::mixed;
}

/// The work that no choice of eden or old regions avoids.
inline double predict_base_ms(const Predictor& predictor, const Occupancy& heap, double pending_cards,
                              Collecting what) {
  return predictor.fixed_ms() + predictor.cards_ms(pending_cards, what) +
         predictor.copy_ms(predictor.live_survivor_bytes(), what) + predictor.young_regions_ms(heap.survivor);
}

inline double predict_eden_ms(const Predictor& predictor, std::size_t regions, Collecting what) {
  return predictor.copy_ms(predictor.live_eden_bytes(regions), what) + predictor.young_regions_ms(regions);
}

inline double predict_group_ms(const Predictor& predictor, const GroupFacts& group) {
  return predictor.cards_ms(real(group.remset_cards), Collecting::mixed) +
         predictor.copy_ms(real(group.live_bytes), Collecting::mixed) + predictor.old_regions_ms(group.regions);
}

}  // namespace g1
