#include "g1/telemetry/summary.h"

#include <utility>
#include <variant>

namespace g1 {
namespace {

void count_hard_states(HardStates& states, const PauseEvent& pause) {
  const PauseKind kind = pause.sample.kind;
  if (kind == PauseKind::full && (pause.during_marking || pause.during_rebuild)) ++states.full_gcs_aborting_cycle;
  if (!evacuates(kind)) return;
  if (pause.during_marking) {
    ++states.pauses_during_marking;
    states.eager_reclaims_during_marking += pause.eagerly_reclaimed_objects;
  }
  if (pause.during_rebuild) ++states.pauses_during_rebuild;
  for (const OptionalRound& round : pause.optional_rounds) states.optional_rounds += round.groups > 0 ? 1 : 0;
  if (pause.sample.evacuation.failed) {
    ++states.evacuation_failures;
    if (kind == PauseKind::concurrent_start) ++states.evacuation_failures_in_concurrent_start;
  }
}

void add_to(Summary& summary, const PauseEvent& pause) {
  summary.pause_ms[pause.sample.kind].push_back(pause.sample.length_ms);
  summary.safepoint_ms.push_back(pause.safepoint_ms);
  summary.verify_ms += pause.verify_ms;
  summary.stalls += pause.stalls;
  const bool was_marking = pause.during_marking || pause.sample.kind == PauseKind::remark;
  (was_marking ? summary.mutators.in_marking : summary.mutators.outside_marking) += pause.mutators;
  if (!pause.counters.empty()) add_counts(summary.pause_counts[pause.sample.kind], pause.counters);
  count_hard_states(summary.hard_states, pause);
  if (!evacuates(pause.sample.kind)) return;
  summary.copied_bytes += pause.sample.evacuation.copied_bytes;
  summary.promoted_bytes += pause.sample.evacuation.promoted_bytes;
  summary.cycles.old_regions_collected += pause.sample.evacuation.old_regions;
  std::vector<std::size_t>& copied = summary.worker_copied_bytes;
  if (copied.size() < pause.worker_stats.size()) copied.resize(pause.worker_stats.size());
  for (std::size_t worker = 0; worker < pause.worker_stats.size(); ++worker) {
    copied[worker] += pause.worker_stats[worker].copied_bytes;
  }
}

void add_to(Summary& summary, const CyclePhaseEnded& ended) {
  if (ended.phase == CyclePhase::mark) summary.hard_states.mark_stack_overflows += ended.mark_stack_overflows;
  if (ended.phase == CyclePhase::mark_cycle) ++(ended.aborted ? summary.cycles.aborted : summary.cycles.completed);
  if (ended.phase == CyclePhase::undo_cycle) ++summary.cycles.undone;
  if (ended.counters.process.empty()) return;
  PhaseCounts& counts = summary.phase_counts[ended.phase];
  add_counts(counts.process, ended.counters.process);
  add_counts(counts.leader, ended.counters.leader);
}

void add_to(Summary& summary, const MarkingEnded& ended) {
  ++summary.markings;
  summary.marking += ended.costs;
}

void add_to(Summary& summary, const RefinementEnded& sweep) {
  RefinementTotals& totals = summary.refinement;
  ++totals.sweeps;
  if (sweep.interrupted) ++totals.interrupted_sweeps;
  totals.refined_cards += sweep.refined_cards;
  totals.young_cards += sweep.young_cards;
  totals.total_ms += sweep.length_ms;
}

void add_to(Summary& summary, const HeapStarted& started) { summary.started = started; }
void add_to(Summary& summary, const HeapEnded& ended) {
  summary.ended = ended;
  summary.stalls += ended.stalls;
}

void add_to(Summary& /*summary*/, const CyclePhaseBegan& /*began*/) {}  // its end says it all

}  // namespace

void Summary::add(const Event& event) {
  std::visit([this](const auto& alternative) { add_to(*this, alternative); }, event);
}

PauseStatistics Summary::pauses() const {
  std::vector<double> all;
  for (const auto& [kind, lengths] : pause_ms) all.insert(all.end(), lengths.begin(), lengths.end());
  return pause_statistics(std::move(all));
}

}  // namespace g1
