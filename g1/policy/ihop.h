// When marking starts (the initiating heap occupancy): at a fixed share of the heap, or, once a few cycles have been
// measured, just early enough to reach the first mixed pause before old regions fill the heap.
#pragma once

#include <cstddef>
#include <optional>

#include "g1/options/settings.h"
#include "g1/policy/decaying_series.h"
#include "g1/policy/decisions.h"
#include "g1/policy/measurements.h"

namespace g1 {

class Ihop {
 public:
  /// `settings` outlives this.
  explicit Ihop(const Settings& settings);

  /// `mutator_ms` is how long mutators ran since the last evacuation or Full GC before this pause.
  void observe(const PauseSample& pause, double mutator_ms);

  /// `young_regions` is the desired size of the young generation, which needs room throughout the cycle.
  [[nodiscard]] MarkingStart decide(const Occupancy& heap, std::size_t request_bytes, std::size_t young_regions) const;

 private:
  void learn_allocation_rate(const PauseSample& pause, double mutator_ms);
  void learn_marking_time(PauseKind kind, double mutator_ms);
  [[nodiscard]] std::size_t usable_bytes(const Occupancy& heap) const;

  const Settings& settings_;
  DecayingSeries old_bytes_per_ms_;
  DecayingSeries marking_ms_;
  std::size_t allocated_bytes_ = 0;  // these two since the last evacuation or Full GC
  std::size_t reclaimed_bytes_ = 0;
  std::optional<double> cycle_ms_;  // mutator time since a Concurrent Start, until its first mixed pause
};

}  // namespace g1
