#pragma once

#include <atomic>
#include <functional>

#include "g1/g1.h"
#include "workloads/stepper.h"
#include "workloads/workload.h"

namespace g1 {

/// One of a workload's threads.
class Worker {
 public:
  /// Thrown through a workload to end its thread early.
  struct Stopped {};

  Worker(Heap& heap, std::uint64_t number, Progress& progress, const std::atomic<bool>& failed)
      : mutator{heap}, index{number}, progress_{progress}, failed_{failed} {}

  /// Calls `body(i)` for each i below `count`, and ends the thread if the run is stopped. Safepoint.
  template <class Body>
  void repeat(std::uint64_t count, Body body) {
    for (std::uint64_t i = 0; i < count; ++i) {
      checkpoint();
      body(i);
    }
  }

  /// The same for the workload's steps, which come when `Progress::schedule` says and may end early by it.
  template <class Step>
  void take_steps(std::uint64_t count, Step step) {
    Stepper stepper{progress_.schedule, mutator, index, count, [this] { checkpoint(); }};
    for (std::uint64_t first = 0, steps = 0; (steps = stepper.next_batch()) > 0; first += steps) {
      repeat(steps, [&](std::uint64_t i) { step(first + i); });
    }
  }

  /// Makes the explicit collections, and waits for `Progress::after_steps` if there is one. Safepoint.
  void end_steps(const Parameters& parameters);

  /// Safepoint.
  void checkpoint() {
    if (progress_.stop.load(std::memory_order_relaxed) || failed_.load(std::memory_order_relaxed)) throw Stopped{};
    mutator.poll();
  }

  Mutator mutator;
  const std::uint64_t index;

 private:
  Progress& progress_;
  const std::atomic<bool>& failed_;
};

/// Runs `body` on `count` new threads and returns the wrapping sum of its results. The first exception stops the other
/// threads, and is thrown when all have ended.
std::uint64_t sum_over_threads(Heap& heap, std::uint64_t count, Progress& progress,
                               const std::function<std::uint64_t(Worker&)>& body);

}  // namespace g1
