#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "concurrent/clock.h"
#include "g1/telemetry/events.h"

namespace g1 {

/// Times the phases of a pause. Each begins where the one before it ended.
class PhaseTimer {
 public:
  PhaseTimer(std::vector<PhaseTime>& phases, double start_ms) : phases_{phases}, start_ms_{start_ms} {}

  /// Returns the phase's length. One that recurs adds to its entry, and entries are in the order of Phase.
  double end(Phase phase) {
    const double length_ms = stopwatch_.lap() - std::exchange(left_out_ms_, 0);
    auto entry = std::ranges::lower_bound(phases_, phase, {}, &PhaseTime::phase);
    if (entry == phases_.end() || entry->phase != phase) entry = phases_.insert(entry, {phase, start_ms_, 0});
    entry->length_ms += length_ms;
    start_ms_ += length_ms;
    return length_ms;
  }

  /// Takes time that was no part of the pause off the present phase.
  void leave_out(double length_ms) { left_out_ms_ += length_ms; }

 private:
  std::vector<PhaseTime>& phases_;
  double start_ms_;
  double left_out_ms_ = 0;
  Stopwatch stopwatch_;
};

}  // namespace g1
