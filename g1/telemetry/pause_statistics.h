#pragma once

#include <cstddef>
#include <vector>

namespace g1 {

/// Percentiles are by nearest rank, so each is a time that occurred. With no pause, all are 0.
struct PauseStatistics {
  std::size_t count = 0;
  double total_ms = 0;
  double p50_ms = 0;
  double p90_ms = 0;
  double p99_ms = 0;
  double p999_ms = 0;
  double max_ms = 0;
};

PauseStatistics pause_statistics(std::vector<double> lengths_ms);

}  // namespace g1
