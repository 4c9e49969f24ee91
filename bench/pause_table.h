#pragma once

#include <string>

#include "g1/telemetry/events.h"
#include "g1/telemetry/run_statistics.h"

namespace g1 {

/// Pause times by kind and by phase, then the rates and the utilisation, for people. `stalls` is g1lab's own row.
std::string pause_table(const RunStatistics& statistics, const RefinementStalls& stalls = {});

}  // namespace g1
