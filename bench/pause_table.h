#pragma once

#include <string>

#include "g1/telemetry/summary.h"

namespace g1 {

/// Pause times by kind, for people.
std::string pause_table(const Summary& summary);

}  // namespace g1
