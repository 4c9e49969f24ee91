#include "g1/telemetry/pause_statistics.h"

#include <algorithm>
#include <numeric>

#include "regions/units.h"

namespace g1 {

PauseStatistics pause_statistics(std::vector<double> lengths_ms) {
  if (lengths_ms.empty()) return {};
  std::ranges::sort(lengths_ms);
  const auto at_rank = [&](std::size_t per_mille) {
    return lengths_ms[ceil_div<std::size_t>(per_mille * lengths_ms.size(), 1000) - 1];
  };
  return {.count = lengths_ms.size(),
          .total_ms = std::accumulate(lengths_ms.begin(), lengths_ms.end(), 0.0),
          .p50_ms = at_rank(500),
          .p90_ms = at_rank(900),
          .p99_ms = at_rank(990),
          .p999_ms = at_rank(999),
          .max_ms = lengths_ms.back()};
}

}  // namespace g1
