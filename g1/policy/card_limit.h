#pragma once

#include <cstddef>
#include <limits>

#include "g1/options/settings.h"
#include "g1/policy/measurements.h"

namespace g1 {

/// Holds until a pause has had enough cards to time them.
inline constexpr std::size_t no_card_limit = std::numeric_limits<std::size_t>::max();

/// Moves `limit` halfway to the cards that this pause would have scanned in G1RSetUpdatingPauseTimePercent of the goal.
std::size_t next_card_limit(const Settings& settings, const EvacuationCosts& work, std::size_t limit);

}  // namespace g1
