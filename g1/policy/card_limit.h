#pragma once

#include <cstddef>
#include <limits>

#include "g1/options/settings.h"
#include "g1/policy/measurements.h"

namespace g1 {

/// Holds until a pause has had enough cards to time them.
inline constexpr std::size_t no_card_limit = std::numeric_limits<std::size_t>::max();

/// G1RSetUpdatingPauseTimePercent of the goal.
double card_budget_ms(const Settings& settings);

/// Less than a buffer for each worker is too little to time, and too little to wake refinement for.
double fewest_cards(const Settings& settings);

/// Moves `limit` halfway to the cards that this pause would have scanned within the budget.
std::size_t next_card_limit(const Settings& settings, const EvacuationCosts& work, std::size_t limit);

}  // namespace g1
