#include "bench/check/frozen_cases.h"

#include <fmt/core.h>

#include <optional>
#include <thread>
#include <utility>

#include "bench/check/played_workers.h"
#include "bench/mark/frozen_heap.h"
#include "bench/mark/shapes.h"
#include "concurrent/topology.h"

namespace g1 {
namespace {

constexpr unsigned most_checked_workers = 16;
constexpr std::size_t roomy_stack = std::size_t{1} << 17U;

/// A frozen heap, and one marking of it after another.
class FrozenRig {
 public:
  FrozenRig(const MarkerChoice& choice, const ObjectGraph& graph, Witness& witness)
      : choice_{choice}, witness_{witness}, heap_{graph} {}

  [[nodiscard]] const HeapMemory& memory() const { return heap_.memory(); }

  /// Drops the marking before, finished or not. The last third of the roots is kept for `add_late_roots`.
  Marking& begin(const MarkerLimits& limits, Dice& dice) {
    witness_.set_up(fmt::format("workers {}, stack entries {}, growing to {}", limits.workers, limits.stack_entries,
                                limits.most_stack_entries));
    ++witness_.tally.markings;
    marking_.reset();
    grey_.clear();
    heap_.clear_marks();
    const std::span roots{heap_.roots()};
    late_roots_ = roots.last(roots.size() / 3);
    for (auto rest = roots.first(roots.size() - late_roots_.size()); !rest.empty();) {
      const auto buffer = rest.first(1 + dice.below(rest.size()));
      grey_.push({buffer.begin(), buffer.end()});
      rest = rest.subspan(buffer.size());
    }
    return marking_.emplace(memory(), heap_.snapshot(), grey_, choice_, limits);
  }

  /// As Remark brings the last logs to a marker that has been idle.
  void add_late_roots() { grey_.push({late_roots_.begin(), late_roots_.end()}); }

  void judge(PlayedWorkers& played) {
    played.require_nothing_pending(judge_, live_);
    judge_.nothing_lost(live_);
    judge_.nothing_else_marked(live_);
    judge_.bytes_counted(marking_.value(), live_);
    witness_.tally.overflows += marking_.value().overflows();
  }

  void judge_aborted() {
    judge_.nothing_else_marked(live_);
    ++witness_.tally.aborts;
  }

 private:
  const MarkerChoice& choice_;
  Witness& witness_;
  FrozenHeap heap_;
  Reachable live_{memory(), heap_.roots()};
  Judge judge_{memory(), heap_.snapshot(), witness_};
  BufferQueue grey_;
  std::span<const Reference> late_roots_;
  std::optional<Marking> marking_;
};

unsigned some_workers(unsigned most, Dice& dice) { return 1 + static_cast<unsigned>(dice.below(most)); }

/// Tiny stacks stay tiny only if `may_stay`: on a large heap, that costs a marker that rescans too much time.
MarkerLimits some_limits(unsigned workers, bool may_stay, Dice& dice) {
  const std::size_t entries = dice.one_of({1, 2, 5, 64, 300, roomy_stack});
  return {workers, entries, may_stay && dice.one_in(2) ? entries : roomy_stack};
}

/// Marks on the gang's threads while this one asks for pauses. It aborts the marking in pause `last_pause`, if any.
void mark_between_pauses(const HeapMemory& memory, Marking& marking, Gang& gang, unsigned workers,
                         std::optional<std::size_t> last_pause, Witness& witness) {
  Safepoint safepoint;
  std::atomic<bool> aborted{false};
  std::atomic<bool> ended{false};
  const std::jthread leader{[&] {
    marking.run_concurrently(gang, workers, safepoint, aborted);
    ended = true;
  }};
  for (std::size_t pause = 0, progress = 0; !ended; ++pause) {
    std::this_thread::sleep_for(std::chrono::microseconds{200});
    Safepoint::Participant self{safepoint, Safepoint::Role::mutator};
    if (!self.try_stop_world()) continue;
    if (const std::size_t bytes = progress_of(memory, marking); std::exchange(progress, bytes) < bytes) witness.beat();
    if (pause == last_pause) aborted = true;
    self.resume_world();
  }
}

}  // namespace

void check_played(const MarkerChoice& choice, const HardShape& shape, Dice& dice, Witness& witness) {
  const ObjectGraph graph = shape.make(3000, dice);
  FrozenRig rig{choice, graph, witness};
  const auto mark = [&](unsigned workers, bool aborted) {
    Marking& marking = rig.begin(some_limits(workers, graph.objects.size() < 10'000, dice), dice);
    PlayedWorkers played{
        rig.memory(), marking, {workers, dice.one_of({1, 16, 128, Marking::step_budget})}, dice, witness};
    played.begin_phase(workers);
    if (aborted) {
      for (std::size_t steps = dice.below(30); steps > 0 && !played.phase_is_over(); --steps) played.step();
      rig.judge_aborted();
      return;
    }
    played.finish_phase();
    rig.add_late_roots();
    played.begin_phase(some_workers(workers, dice));
    played.finish_phase();
    rig.judge(played);
  };
  mark(1, false);
  mark(2, false);
  mark(some_workers(most_checked_workers, dice), true);
  mark(2 + some_workers(most_checked_workers - 3, dice), false);
  mark(most_checked_workers, false);
}

void check_threaded(const MarkerChoice& choice, const HardShape& shape, Dice& dice, Witness& witness) {
  FrozenRig rig{choice, shape.make(30'000, dice), witness};
  Gang gang{Topology::machine(), most_checked_workers, {}};
  const Jitter jitter{dice.roll()};
  const auto mark = [&](unsigned workers, std::optional<std::size_t> last_pause) {
    Marking& marking = rig.begin(some_limits(workers, false, dice), dice);
    mark_between_pauses(rig.memory(), marking, gang, workers, last_pause, witness);
    if (last_pause) {
      rig.judge_aborted();
      return;
    }
    rig.add_late_roots();
    marking.finish(gang, some_workers(workers, dice));
    PlayedWorkers played{rig.memory(), marking, {workers, Marking::step_budget}, dice, witness};
    rig.judge(played);
  };
  mark(2, std::nullopt);
  mark(some_workers(most_checked_workers, dice), 0);
  mark(dice.one_in(3) ? most_checked_workers : some_workers(most_checked_workers, dice), std::nullopt);
}

void check_budget(const MarkerChoice& choice, const HardShape& shape, Dice& dice, Witness& witness) {
  // Generous enough for a marker that marks all the children of each object, or finishes a whole region once begun.
  constexpr std::size_t budget = 64;
  constexpr std::size_t most_objects = (budget * 256) + (min_region_bytes / shape_object_bytes);
  FrozenRig rig{choice, shape.make(3 * most_objects, dice), witness};
  for (const unsigned workers : {1U, 2U}) {
    Marking& marking = rig.begin({workers, roomy_stack, roomy_stack}, dice);
    rig.add_late_roots();
    PlayedWorkers played{rig.memory(), marking, {workers, budget}, dice, witness};
    played.begin_phase(workers);
    for (std::size_t before = 0; !played.phase_is_over();) {
      played.step();
      const std::size_t after = progress_of(rig.memory(), marking) / shape_object_bytes;
      if (after > before + most_objects) {
        witness.fail(
            fmt::format("never yields: one step marked {} objects, on a budget of at most {}", after - before, budget));
      }
      before = after;
    }
    rig.judge(played);
  }
}

}  // namespace g1
