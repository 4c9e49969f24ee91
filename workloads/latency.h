#pragma once

#include <cstdint>
#include <vector>

#include "g1/telemetry/pause_statistics.h"

namespace g1 {

/// Any number of times in 24 KB. A percentile is at most 1% too high; the count, total and maximum are exact.
class LatencyHistogram {
 public:
  void add(double ms);
  void operator+=(const LatencyHistogram& other);

  [[nodiscard]] PauseStatistics statistics() const;

 private:
  [[nodiscard]] double at_rank(std::uint64_t per_mille) const;

  std::vector<std::uint64_t> bins_;  // empty until the first time comes
  std::uint64_t count_ = 0;
  double total_ms_ = 0;
  double max_ms_ = 0;
};

}  // namespace g1
