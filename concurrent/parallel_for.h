#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>

#include "concurrent/gang.h"

namespace g1 {

/// Calls `visit(worker, index)` once for each index below `count`, on at most `workers` of the gang's workers. They
/// claim indices one at a time and in ascending order, so an index should stand for a region or a chunk, not for an
/// object.
template <std::invocable<unsigned, std::size_t> Visit>
void for_each_index(Gang& gang, unsigned workers, std::size_t count, Visit&& visit) {
  if (count == 0) return;
  std::atomic<std::size_t> next{0};
  // Relaxed: the counter only shares out the indices. The start and the end of the phase order the work itself.
  const auto claim = [&next] { return next.fetch_add(1, std::memory_order_relaxed); };
  gang.run(static_cast<unsigned>(std::min<std::size_t>(workers, count)), [&](unsigned worker) {
    for (std::size_t index = claim(); index < count; index = claim()) visit(worker, index);
  });
}

}  // namespace g1
