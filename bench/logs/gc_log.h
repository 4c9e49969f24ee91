#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "bench/logs/stretch.h"
#include "g1/telemetry/run_statistics.h"

namespace g1::logs {

/// A set of log files on one time line: the first process's own, with any later ones laid end to end after it.
struct GcLog {
  /// The files may come in any order. Throws BadInput.
  GcLog(const std::vector<std::string>& paths, double warmup_ms);

  [[nodiscard]] RunStatistics statistics() const;

  std::vector<std::string> files;
  std::vector<std::string> warnings;
  PauseTitles titles;
  std::deque<Stretch> processes;
  Measurement measurement;
};

}  // namespace g1::logs
