#include "concurrent/marking.h"

#include "concurrent/jitter.h"

namespace g1 {
namespace {

/// Some tens of microseconds: as long as a pause may have to wait for a marker, or an idle worker for work.
constexpr std::size_t step_budget = 1024;

Sharing sharing_among(unsigned workers) { return workers > 1 ? Sharing::shared : Sharing::alone; }

}  // namespace

Marking::Marking(const HeapMemory& memory, const Snapshot& snapshot, BufferQueue& grey, MarkRule rule,
                 const MarkerEntry& marker, const MarkerLimits& limits)
    : memory_{memory},
      snapshot_{snapshot},
      grey_{grey},
      rule_{rule},
      marker_{marker.make(limits)},
      backlog_{memory.geometry, memory.regions.max_count()},
      workers_(limits.workers) {}

bool Marking::step(unsigned worker, std::size_t budget, Sharing sharing, const Termination& termination) {
  Jitter::point();
  WorkerState& own = workers_[worker];
  if (!own.found) own.found = std::make_unique<PerRegion<RegionMarks>>();
  const MarkWorker view{worker, own.inbox, termination, memory_, snapshot_, backlog_, *own.found, sharing, rule_};
  // Barrier logs come first, or they would pile up for as long as the marker is busy.
  if (own.inbox.empty()) grey_.pop(own.inbox);
  return marker_->step(view, budget) == StepResult::more || feed_from_backlog(view);
}

bool Marking::feed_from_backlog(const MarkWorker& worker) {
  const Slots slice = backlog_.take_slice();
  if (slice.empty()) return backlog_.take_overflow(worker.inbox) || !grey_.empty();
  worker.with_tracer([&](auto tracer) { tracer.scan(slice, [&](Reference child) { worker.inbox.push_back(child); }); });
  return true;
}

bool Marking::work_is_visible() const { return !grey_.empty() || !backlog_.empty() || marker_->has_stealable_work(); }

void Marking::finish(Gang& gang, unsigned workers) {
  if (grey_.empty()) return;
  Termination termination;
  gang.run(workers, [&](unsigned worker) {
    if (!termination.join(worker)) return;
    while (step(worker, step_budget, sharing_among(workers), termination) ||
           termination.wait_for_work([&] { return work_is_visible(); })) {
    }
  });
}

void Marking::run_concurrently(Gang& gang, unsigned workers, Safepoint& safepoint, const std::atomic<bool>& aborted) {
  Termination termination;
  // Returns when the worker is out of work, having left the running set, so that no pause waits for an idle worker.
  const auto work = [&](unsigned worker) {
    Safepoint::Participant self{safepoint, Safepoint::Role::worker};
    while (!aborted && step(worker, step_budget, sharing_among(workers), termination)) self.poll();
  };
  gang.run(workers, [&](unsigned worker) {
    if (!termination.join(worker)) return;
    do {
      work(worker);
      if (aborted) {
        termination.abandon();
        return;
      }
    } while (termination.wait_for_work([&] { return work_is_visible(); }));
  });
}

RegionMarks Marking::found_in(RegionIndex region) const {
  RegionMarks total;
  for (const WorkerState& worker : workers_) {
    if (!worker.found) continue;
    total.live_bytes += (*worker.found)[region].live_bytes;
    total.incoming_references += (*worker.found)[region].incoming_references;
  }
  return total;
}

}  // namespace g1
