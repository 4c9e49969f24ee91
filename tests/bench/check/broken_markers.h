// Markers with one deliberate fault each, and an odd but correct one.
#pragma once

#include <csignal>
#include <mutex>
#include <thread>
#include <utility>

#include "concurrent/mark_stacks.h"

namespace g1 {

enum class Flaw : std::uint8_t {
  none,
  drops_when_full,
  drops_last_of_widest,
  stops_early,
  counts_twice,
  marks_garbage,
  ignores_budget,
  never_idle,
  promises_work,
  spins,
  blocks,
  crashes,
  exits,
  throws,
  trusts_stale_references,
  forgets_in_pauses,
  logs_nothing,
  never_terminates,
};

/// A plain depth-first marker but for its flaw.
template <Flaw Kind>
class FlawedMarker final : public Marker, BarrierSlowPath {
 public:
  explicit FlawedMarker(const MarkerSetup& setup) : stacks_{setup.limits} {}

  StepResult step(const MarkWorker& worker, std::size_t budget) override {
    misbehave();
    WorkStack<Reference>& stack = stacks_.of(worker);
    if (Kind == Flaw::forgets_in_pauses && std::exchange(paused_, false)) stack = {};
    if (!stacks_.balance(worker, !worker.inbox.empty())) {
      return Kind == Flaw::never_idle ? StepResult::more : StepResult::idle;
    }
    if (Kind == Flaw::ignores_budget) budget = ~std::size_t{0};
    worker.with_tracer([&](auto tracer) { trace(tracer, worker, stack, budget); });
    return Kind == Flaw::stops_early && worker.inbox.empty() ? StepResult::idle : StepResult::more;
  }

  [[nodiscard]] bool has_stealable_work() const override { return Kind == Flaw::promises_work || stacks_.has_offers(); }

  BarrierSlowPath* barrier_slow_path() override { return Kind == Flaw::logs_nothing ? this : nullptr; }
  void on_pause() override { paused_ = true; }
  std::unique_ptr<Termination> make_termination() override {
    return Kind == Flaw::never_terminates ? std::make_unique<Endless>() : nullptr;
  }

 private:
  struct Endless final : Termination {
    bool wait_for_work(const std::function<bool()>& /*work_is_visible*/) override { return true; }
  };

  void on_store(const Store& /*store*/, BarrierLog /*log*/) override {}

  static void misbehave() {
    for (const volatile bool stuck = Kind == Flaw::spins; stuck;) {
    }
    if (Kind == Flaw::blocks) std::this_thread::sleep_for(std::chrono::hours{1});
    if (Kind == Flaw::crashes) std::raise(SIGKILL);
    if (Kind == Flaw::exits) std::_Exit(0);
    if (Kind == Flaw::throws) throw std::logic_error{"not written yet"};
  }

  template <class Tracer>
  void trace(Tracer tracer, const MarkWorker& worker, WorkStack<Reference>& stack, std::size_t budget) {
    const auto push = [&](Reference reference) {
      if (stack.size() < stacks_.limit()) {
        stack.reserve(1);
        stack.push(reference);
      } else if (Kind != Flaw::drops_when_full) {
        tracer.overflow(reference);
      }
    };
    for (; budget > 0 && (!stack.empty() || take_from_inbox(worker, 1, push) > 0); --budget) {
      const Reference next = stack.pop();
      if (Kind == Flaw::trusts_stale_references && !tracer.is_traced(next)) static_cast<void>(tracer.claim(next));
      Slots slots = tracer.mark(next);
      if (Kind == Flaw::counts_twice && slots.size() == 3) slots = tracer.open(next);
      if (Kind == Flaw::drops_last_of_widest && slots.size() == Tracer::max_children) slots = slots.first(255);
      if (Kind == Flaw::marks_garbage && slots.size() == 4) mark_neighbour(tracer, worker.memory, next);
      tracer.scan(slots, push);
    }
  }

  template <class Tracer>
  static void mark_neighbour(Tracer tracer, const HeapMemory& memory, Reference object) {
    Address start = memory.geometry.decode(object);
    const Reference neighbour = memory.geometry.encode(start + memory.objects.shape_of(start).bytes);
    if (!tracer.is_traced(neighbour)) return;
    tracer.scan(tracer.mark(neighbour), [&](Reference child) { tracer.overflow(child); });
  }

  MarkStacks<> stacks_;
  bool paused_ = false;
};

/// It has no queue: one worker sweeps the bitmap and rescans every marked object, until a sweep marks nothing. The
/// others ask for more steps meanwhile.
class RescanningMarker final : public Marker {
 public:
  explicit RescanningMarker(const MarkerSetup& setup) : memory_{setup.memory} {}

  StepResult step(const MarkWorker& worker, std::size_t budget) override {
    const std::scoped_lock lock{mutex_};
    worker.with_tracer([&](auto tracer) {
      const auto grey = [&](Reference object) { again_ |= !tracer.mark(object).empty(); };
      take_from_inbox(worker, budget, grey);
      for (; budget > 0 && worker.index == 0; --budget) {
        if (cursor_ == memory_.granules() && !std::exchange(again_, false)) break;
        cursor_ = memory_.marks.next_set(cursor_ % memory_.granules(), memory_.granules());
        if (cursor_ < memory_.granules()) tracer.scan(tracer.slots_of(static_cast<Reference>(cursor_++)), grey);
      }
    });
    return is_sweeping() || !worker.inbox.empty() ? StepResult::more : StepResult::idle;
  }

  [[nodiscard]] bool has_stealable_work() const override {
    const std::scoped_lock lock{mutex_};
    return is_sweeping();
  }

 private:
  [[nodiscard]] bool is_sweeping() const { return again_ || cursor_ < memory_.granules(); }

  const HeapMemory& memory_;
  mutable std::mutex mutex_;
  std::size_t cursor_ = memory_.granules();
  bool again_ = false;
};

}  // namespace g1
