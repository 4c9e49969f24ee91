// Events with known figures.
#pragma once

#include "g1/telemetry/events.h"
#include "regions/units.h"

namespace g1 {

inline PauseEvent pause_of(PauseKind kind, double length_ms = 1) {
  PauseEvent pause;
  pause.sample.kind = kind;
  pause.sample.length_ms = length_ms;
  return pause;
}

inline PauseEvent mixed_pause() {
  PauseEvent pause = pause_of(PauseKind::mixed, 6.409);
  pause.gc_id = 12;
  pause.sample.start_ms = 367;
  pause.sample.before = {mb, 128, 89, 4, 1, 52, 0, 55 * mb};
  pause.sample.after = {mb, 128, 89, 0, 1, 52, 0, 53 * mb};
  pause.sample.evacuation.copied_bytes = 400;
  pause.sample.evacuation.old_regions = 3;
  pause.sample.evacuation.ages[1] = 2094472;
  pause.safepoint_ms = 0.004;
  pause.system_ms = 10;
  pause.workers = 2;
  pause.phases = {{Phase::pre_evacuate, 367, 0.15},
                  {Phase::merge_heap_roots, 367.15, 0.08},
                  {Phase::evacuate, 367.23, 4.99},
                  {Phase::post_evacuate, 372.22, 0.35}};
  pause.worker_stats = {{.copy_ms = 1, .copied_bytes = 100}, {.copy_ms = 3, .copied_bytes = 300}};
  pause.tenuring = {1, 1, mb, "survivors are full"};
  pause.collection_set = {1, 3, 3, 9, 17, 4, 50, 10, 2.5, 4.5, "the minimum", 2, 10, 1.5, 2};
  pause.optional_rounds = {{1, 5, 10, 2, 1, "no time"}, {0, 0, 5, 0.5, 0, "no time"}};
  pause.young_size.emplace().eden_regions = 7;
  return pause;
}

inline MarkingEnded ended_marking() {
  MarkingEnded marking;
  marking.gc_id = 9;
  marking.costs = {30, 20, 0.25, 8 * mb, mb, {900, 70}, {1.5, 600, 4096, 2 * mb}};
  marking.mutators = {{500, 50 * mb}, {250, 50 * mb}};
  marking.workers = {{{3, 0, 512}, 8 * mb, 19, 2, 0.25}};
  marking.figures = {{"restarts", 2}};
  return marking;
}

/// Of a machine that counts only page faults.
inline std::vector<Event> counted_events() {
  HeapStarted started;
  started.counting = true;
  started.missing_counters = {{"cycles", "no such counter"}, {"instructions", "no such counter"}};
  PauseEvent remark = pause_of(PauseKind::remark);
  remark.counters = {{"page_faults", 7}};
  const PhaseCounts counts{.process = {{"page_faults", 90}}, .leader = {{"page_faults", 20}}};
  return {started, remark, remark, CyclePhaseEnded{.phase = CyclePhase::mark, .counters = counts}};
}

}  // namespace g1
