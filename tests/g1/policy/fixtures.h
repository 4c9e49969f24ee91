// Settings, heaps and pauses as plain numbers. Tests named "AsJdk25" repeat figures from that JVM's debug log.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "g1/options/options.h"
#include "g1/policy/measurements.h"
#include "g1/policy/predictor.h"
#include "regions/units.h"

namespace g1::policy_test {

/// Regions of 1 MB and two workers, on any machine.
inline Settings flags(const std::string& more = "") {
  return settings_from("-XX:+UnlockExperimentalVMOptions -Xmx1g -XX:ParallelGCThreads=2 " + more);
}

/// A `max` that is left out equals `committed`.
inline Occupancy heap(Occupancy regions) {
  regions.region_bytes = mb;
  if (regions.max == 0) regions.max = regions.committed;
  return regions;
}

inline PauseSample pause_of(PauseKind kind, double start_ms = 0, double length_ms = 1) {
  PauseSample pause;
  pause.kind = kind;
  pause.start_ms = start_ms;
  pause.length_ms = length_ms;
  pause.before = pause.after = heap({.committed = 100});
  return pause;
}

/// Costs that are easy to add up: 1 ms a pause, 1 ms a thousand cards, 1 ms a copied MB, and 1 ms an old region.
struct RoundPredictor final : Predictor {
  double survival = 0.125;
  double cards = 0;
  double regions_per_ms = 0;

  void observe(const PauseSample&, double) override {}
  double fixed_ms() const override { return 1; }
  double cards_ms(double count, Collecting) const override { return count / 1000; }
  double copy_ms(double bytes, Collecting) const override { return bytes / mb; }
  double young_regions_ms(std::size_t) const override { return 0; }
  double old_regions_ms(std::size_t regions) const override { return static_cast<double>(regions); }
  double pending_cards(Collecting) const override { return cards; }
  double live_eden_bytes(std::size_t regions) const override { return survival * static_cast<double>(regions * mb); }
  double live_survivor_bytes() const override { return 0; }
  double eden_regions_per_ms() const override { return regions_per_ms; }
};

}  // namespace g1::policy_test
