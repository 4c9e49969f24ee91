#pragma once

#include <string>

#include "g1/telemetry/summary.h"

namespace g1 {

// For people. Each is empty if there is nothing to say, and otherwise begins with an empty line.

/// What the markings of a run cost together.
std::string marking_lines(const Summary& summary);

/// The perf events of each kind of pause and each phase of the cycle, and those that could not be counted.
std::string counter_table(const Summary& summary);

}  // namespace g1
