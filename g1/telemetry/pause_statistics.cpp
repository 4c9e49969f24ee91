#include "g1/telemetry/pause_statistics.h"

#include <algorithm>
#include <numeric>

#include "regions/units.h"

namespace g1 {

PauseStatistics pause_statistics(std::vector<double> lengths_ms) {
  if (lengths_ms.empty()) return {};
  std::ranges::sort(lengths_ms);
  const auto percentile = [&](std::size_t percent) {
    return lengths_ms[ceil_div<std::size_t>(percent * lengths_ms.size(), 100) - 1];
  };
  return {.count = lengths_ms.size(),
          .total_ms = std::accumulate(lengths_ms.begin(), lengths_ms.end(), 0.0),
          .p50_ms = percentile(50),
          .p99_ms = percentile(99),
          .max_ms = lengths_ms.back()};
}

}  // namespace g1
