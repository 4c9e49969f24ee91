// Times markers on a frozen heap.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "bench/mark/expected_marks.h"
#include "g1/options/settings.h"

namespace g1 {

/// One marking. Figures of workers are summed.
struct Lap {
  double wall_ms = 0;  // from making the marker to the end of the marking
  double cpu_ms = 0;
  double idle_ms = 0;
  double steals = 0;
  double overflows = 0;
  double peak_queue_bytes = 0;
  double balance = 0;         // the mean of the bytes that each worker marked, over the most
  double joined_workers = 0;  // a short marking may end before all have woken
  std::map<std::string, double> figures;
};

/// A marker with a number of workers.
struct Entrant {
  MarkerChoice choice;
  unsigned workers = 1;
  std::size_t marked = 0;
  std::vector<Lap> laps{};
};

/// Runs a round to warm up and then `repeats` more, in each of which every entrant marks the heap once.
/// `before_lap(entrant, round)` is for showing progress. Throws VerifyFailed after the first marking that is wrong.
void race(std::vector<Entrant>& entrants, std::size_t repeats, FrozenHeap& heap, const ExpectedMarks& expected,
          const Settings& settings, const std::function<void(const Entrant&, std::size_t)>& before_lap);

}  // namespace g1
