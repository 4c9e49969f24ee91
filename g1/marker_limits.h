#pragma once

#include <algorithm>

#include "concurrent/marker.h"
#include "g1/options/settings.h"

namespace g1 {

/// Limits for a marker whose stacks hold `stack_entries` between `sharing_workers`. Any pause worker may join later.
inline MarkerLimits marker_limits(const Settings& settings, std::size_t stack_entries, unsigned sharing_workers) {
  // The smallest MarkStackSize that HotSpot allows is too large to overflow often.
  const std::size_t shares = std::size_t{sharing_workers} * (settings.stress ? 256 : 1);
  return {static_cast<unsigned>(std::max(settings.parallel_gc_threads, settings.conc_gc_threads)),
          ceil_div(stack_entries, shares)};
}

}  // namespace g1
