#pragma once

#include <functional>
#include <string>

#include "bench/check/witness.h"

namespace g1 {

struct WatchedRun {
  std::string fault;  // empty if the body returned
  std::size_t case_index = 0;
  std::uint64_t seed = 0;
  std::string setup;
  CheckTally tally;
};

/// Runs `body` in a child process, which is killed if it spends `patience_seconds` between two beats. Only its CPU time
/// counts, and the time in which all its threads sleep: waiting for a CPU is free.
/// This process has had no heap or gang, since a child would not get their threads.
WatchedRun run_watched(double patience_seconds, const std::function<void(Witness&)>& body);

}  // namespace g1
