// The size of eden: the largest that meets the pause goal and leaves room for its survivors, raised if pauses would
// come too often, kept within the bounds, and last cut to spare the reserve.
#pragma once

#include <optional>

#include "g1/options/settings.h"
#include "g1/policy/decisions.h"
#include "g1/policy/predictor.h"

namespace g1 {

/// What is known of the pause that will collect this eden.
struct NextPause {
  Collecting what = Collecting::young_only;
  double old_regions_ms = 0;            // for the old regions that it has to take
  double earliest_in_ms = 0;            // by GCPauseIntervalMillis
  std::optional<double> pending_cards;  // if they are known better than the predictor does
};

YoungSize choose_young_size(const Settings& settings, const Predictor& predictor, const Occupancy& heap,
                            const NextPause& next);

}  // namespace g1
