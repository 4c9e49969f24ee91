#include "g1/cycle/concurrent_cycle.h"

#include "concurrent/jitter.h"
#include "g1/variants.h"
#include "regions/check.h"

namespace g1 {

ConcurrentCycle::ConcurrentCycle(HeapMemory& memory, Safepoint& safepoint, Gang& gang, Reporter& reporter,
                                 const Settings& settings)
    : memory_{memory},
      safepoint_{safepoint},
      gang_{gang},
      reporter_{reporter},
      settings_{settings},
      marker_{marker_choice(settings)},
      mark_stack_entries_{settings.mark_stack_size},
      snapshot_{memory.geometry},
      satb_{snapshot_, memory.marks, settings.g1_satb_buffer_size,
            settings.g1_satb_buffer_enqueueing_threshold_percent},
      root_regions_{memory, satb_} {}

// What pauses do.

void ConcurrentCycle::take_snapshot() {
  require(stage() == Stage::idle, "one cycle runs at a time");
  for (const Region& region : memory_.regions.committed()) {
    if (region.is(RegionKind::old) || region.is(RegionKind::humongous_start)) snapshot_.include(region);
  }
}

void ConcurrentCycle::begin(RootSet& roots, unsigned gc_id, bool undo) {
  gc_id_ = gc_id;
  ++begun_;
  aborted_ = false;
  stage_ = undo ? Stage::clearing : Stage::marking;
  if (undo) return;
  root_regions_.gather(snapshot_);
  satb_.completed().push(roots.references(memory_.geometry));
}

void ConcurrentCycle::launch(RunPause run_pause) {
  gang_.launch([this, run_pause = std::move(run_pause), undo = stage() == Stage::clearing && !aborted()] {
    run(run_pause, undo);
  });
}

void ConcurrentCycle::finish_root_regions(Gang& gang, unsigned workers) {
  const std::size_t left = root_regions_.count();
  if (left == 0) return;
  gang.run(static_cast<unsigned>(std::min<std::size_t>(workers, left)), [&](unsigned) {
    while (root_regions_.scan_some()) {
    }
  });
}

// Whatever the stage: Concurrent Start reclaims arrays after it has taken the snapshot, but before marking begins.
void ConcurrentCycle::forget_humongous(const Region& start) { snapshot_.forget(start, memory_.marks); }

void ConcurrentCycle::finish_marking(const RootSet& roots, Gang& gang, unsigned workers) {
  for (ThreadState* thread : roots.threads()) satb_.flush(thread->satb_log);
  marking_.value().finish(gang, workers);
}

MarkedRegion ConcurrentCycle::liveness_of(const Region& region) const {
  Address tams = snapshot_.top_at_mark_start(region);
  // A region that was freed during marking has lost its TAMS, but not what workers counted in it.
  const RegionMarks found = tams > region.bottom ? marking_.value().found_in(region.index) : RegionMarks{};
  return {.index = raw(region.index),
          .live_bytes = found.live_bytes + Extent{tams, region.used().end}.bytes(),
          .incoming_references = found.incoming_references};
}

void ConcurrentCycle::begin_rebuild(bool remsets_are_new) {
  stage_ = Stage::rebuilding;
  remsets_are_new_ = remsets_are_new;
  rebuild_tasks_.clear();
  for (Region& region : memory_.regions.committed()) {
    bool needed = false;
    if (region.is(RegionKind::old)) {
      const bool has_garbage = liveness_of(region).live_bytes < region.used().bytes();
      if (has_garbage) region.parsable_bottom = snapshot_.top_at_mark_start(region);
      needed = has_garbage || remsets_are_new;
    } else if (region.is_humongous() && remsets_are_new) {
      // This also leaves out every region that a pause could free before Cleanup.
      needed = !memory_.objects.shape_of(region.humongous_object).slots.empty();
    }
    if (needed) rebuild_tasks_.push_back({&region, region.used().end});
  }
}

void ConcurrentCycle::abort(const RootSet& roots) {
  aborted_ = true;
  // The cycle's thread may be going from `clearing` to `idle` at this moment.
  if (stage() == Stage::marking || stage() == Stage::rebuilding) stage_ = Stage::clearing;
  root_regions_.clear();
  for (ThreadState* thread : roots.threads()) thread->satb_log.clear();
  satb_.completed().clear();
  for (const Region& region : memory_.regions.committed()) snapshot_.forget(region, memory_.marks);
}

void ConcurrentCycle::cancel() {
  aborted_ = true;
  breakpoints_.run_to(std::nullopt);
}

bool ConcurrentCycle::step_marking(std::size_t budget) {
  return marking_.value().step(0, budget, Sharing::alone, false);
}

void ConcurrentCycle::wait_until_ended(std::size_t count) {
  std::unique_lock lock{mutex_};
  cycle_ended_.wait(lock, [&] { return ended_ >= count; });
}

// What the cycle's own threads do.

void ConcurrentCycle::run(const RunPause& run_pause, bool undo) {
  timed(undo ? CyclePhase::undo_cycle : CyclePhase::mark_cycle, [&] {
    if (!undo) {
      breakpoints_.pass(Breakpoint::before_root_regions);
      timed(CyclePhase::scan_root_regions, [&] { in_steps([&](auto&) { return root_regions_.scan_some(); }); });
      timed(CyclePhase::mark, [&] { mark(run_pause); });
      marking_.reset();
      breakpoints_.pass(Breakpoint::before_rebuild);
      timed(CyclePhase::rebuild_and_scrub, [&] { rebuild(); });
      breakpoints_.pass(Breakpoint::before_cleanup);
      Safepoint::Participant self{safepoint_, Safepoint::Role::worker};
      run_pause(self, PauseKind::cleanup);
    }
    breakpoints_.pass(Breakpoint::before_clearing);
    timed(CyclePhase::clear_bitmap, [&] { clear_bitmap(); });
  });
  const std::scoped_lock lock{mutex_};
  ++ended_;
  stage_ = Stage::idle;
  cycle_ended_.notify_all();
}

void ConcurrentCycle::mark(const RunPause& run_pause) {
  const MarkerLimits limits = marker_limits(settings_, mark_stack_entries_, gang_.size());
  Marking& marking = marking_.emplace(memory_, snapshot_, satb_.completed(), marker_, limits);
  breakpoints_.pass(Breakpoint::before_marking);
  timed(CyclePhase::mark_from_roots, [&] { marking.run_concurrently(gang_, gang_.size(), safepoint_, aborted_); });
  breakpoints_.pass(Breakpoint::before_remark);
  Safepoint::Participant self{safepoint_, Safepoint::Role::worker};
  run_pause(self, PauseKind::remark);
  if (marking.overflows() > 0) {
    mark_stack_entries_ =
        std::max(mark_stack_entries_, std::min(2 * mark_stack_entries_, settings_.mark_stack_size_max));
  }
}

void ConcurrentCycle::rebuild() {
  std::atomic<std::size_t> next{0};
  in_steps([&](Safepoint::Participant& self) {
    const std::size_t index = next++;
    if (index >= rebuild_tasks_.size()) return false;
    rebuild_and_scrub(memory_, rebuild_tasks_[index], remsets_are_new_, [&] {
      Jitter::point();
      self.poll();
      return !aborted();
    });
    return true;
  });
}

void ConcurrentCycle::clear_bitmap() {
  const std::span regions = memory_.regions.all();
  std::atomic<std::size_t> next{0};
  in_steps([&](auto&) {
    const std::size_t index = next++;
    if (index < regions.size()) snapshot_.forget(regions[index], memory_.marks);
    return index < regions.size();
  });
}

void ConcurrentCycle::timed(CyclePhase phase, const std::function<void()>& body) {
  // The cycle itself is reported even if it was aborted before its thread got to run.
  if (aborted() && phase != CyclePhase::mark_cycle && phase != CyclePhase::undo_cycle) return;
  const double start_ms = reporter_.ms();
  reporter_.publish(CyclePhaseBegan{gc_id_, phase, start_ms, gang_.size()});
  body();
  const std::size_t overflows = phase == CyclePhase::mark ? marking_.value().overflows() : 0;
  reporter_.publish(CyclePhaseEnded{gc_id_, phase, start_ms, reporter_.ms() - start_ms, aborted(), overflows});
}

void ConcurrentCycle::in_steps(const std::function<bool(Safepoint::Participant&)>& step) {
  gang_.run(gang_.size(), [&](unsigned) {
    Safepoint::Participant self{safepoint_, Safepoint::Role::worker};
    while (!aborted() && step(self)) self.poll();
  });
}

}  // namespace g1
