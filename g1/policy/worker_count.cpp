#include "g1/policy/worker_count.h"

#include <algorithm>

namespace g1 {

std::size_t dynamic_worker_count(const Settings& settings, const Occupancy& heap, std::size_t mutators,
                                 std::size_t previous) {
  const std::size_t all = settings.parallel_gc_threads;
  if (!settings.use_dynamic_number_of_gc_threads || settings.parallel_gc_threads_given) return all;
  const std::size_t by_mutators = 2 * std::max<std::size_t>(mutators, 1);
  const std::size_t by_heap = heap.committed_bytes() / settings.heap_size_per_gc_thread;
  const std::size_t wanted = std::min(all, std::max(by_mutators, by_heap));
  // The count rises at once, and falls only halfway each time.
  return std::max(wanted, (previous + wanted) / 2);
}

}  // namespace g1
