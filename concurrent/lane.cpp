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

/// Starts TBB, before any thread is pinned: its threads will begin with the affinity that it sees now.
struct Scheduler {
  Scheduler() { anchor.initialize(); }

  // TBB fixes its ceiling on threads when the first arena starts, so one generous limit has to serve every heap to
  // come. Threads are created only on demand.
  tbb::global_control parallelism{tbb::global_control::max_allowed_parallelism, Lane::limit + 1};
  tbb::task_arena anchor{1};  // keeps the threads between one heap and the next
};

}  // namespace

struct Lane::Arena : tbb::task_arena {
  Arena() : task_arena(/*max_concurrency_=*/1, /*reserved_for_masters=*/0) {}
};

// The arena starts with its first task, because TBB walks all started arenas at every wake-up.
Lane::Lane() : arena_(std::make_unique<Arena>()) {
  // Never destroyed, since a late task may still be running as the process exits. Volatile keeps it reachable for leak
  // checkers.
  [[maybe_unused]] static const Scheduler* volatile const scheduler = new Scheduler;
  if (lane_count.fetch_add(1) >= limit) {
    lane_count.fetch_sub(1);
    throw BadInput("too many GC threads for one process");
  }
}

Lane::~Lane() { lane_count.fetch_sub(1); }

void Lane::enqueue(void (*task)(void*), void* argument) {
  arena_->enqueue([task, argument] { task(argument); });
}

}  // namespace g1
