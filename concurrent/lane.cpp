// The only file that includes TBB. It is compiled without ThreadSanitizer, which cannot see the synchronisation inside
// libtbb, so it must not touch the collector's data.

#include "concurrent/lane.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>

#include "regions/errors.h"

namespace g1 {
namespace {

std::atomic<unsigned> lane_count{0};

/// TBB fixes its ceiling on threads when the first arena starts, and obeys the lowest limit in force, so one generous
/// limit has to serve every heap to come. Threads are created only on demand. The limit is never lifted, since a late
/// task may still be running as the process exits.
void allow_a_thread_for_each_lane() {
  [[maybe_unused]] static const auto* volatile const control =
      new tbb::global_control(tbb::global_control::max_allowed_parallelism, Lane::limit + 1);
}

}  // namespace

struct Lane::Arena : tbb::task_arena {
  Arena() : task_arena(/*max_concurrency_=*/1, /*reserved_for_masters=*/0) {}
};

Lane::Lane() : arena_(std::make_unique<Arena>()) {
  allow_a_thread_for_each_lane();
  const unsigned others = lane_count.fetch_add(1);
  if (others >= limit) {
    lane_count.fetch_sub(1);
    throw BadInput("too many GC threads for one process");
  }
  // TBB starts now, before any thread is pinned: its threads will begin with the affinity that it sees here. The other
  // arenas start with their first task, because TBB walks all started arenas at every wake-up.
  if (others == 0) arena_->initialize();
}

Lane::~Lane() { lane_count.fetch_sub(1); }

void Lane::enqueue(void (*task)(void*), void* argument) {
  arena_->enqueue([task, argument] { task(argument); });
}

}  // namespace g1
