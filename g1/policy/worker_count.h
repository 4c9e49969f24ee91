#pragma once

#include <cstddef>

#include "g1/options/settings.h"
#include "g1/policy/measurements.h"

namespace g1 {

/// UseDynamicNumberOfGCThreads: a small heap with few mutators needs few workers. `previous` is the last answer, or 0.
std::size_t dynamic_worker_count(const Settings& settings, const Occupancy& heap, std::size_t mutators,
                                 std::size_t previous);

}  // namespace g1
