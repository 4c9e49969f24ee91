// When a workload's threads take their steps, when they end, and what was measured of them.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>

#include "concurrent/clock.h"
#include "workloads/latency.h"

namespace g1 {

/// Times count from the first step of any thread. The hooks run on a mutator that holds up pauses meanwhile.
struct StepPlan {
  std::optional<double> duration_s{};
  double warmup_s = 0;
  std::optional<double> rate{};  // steps a second over all threads, whether or not the earlier ones are done
  /// Asked again and again after the warm-up, by all threads. Once it is true, it stays so.
  std::function<bool()> enough{};
  std::function<void()> on_warm{};
  /// When the last thread has taken its steps and made its explicit collections.
  std::function<void()> on_end{};
};

/// Of an open loop.
struct Requests {
  LatencyHistogram latency;    // from the intended start, for those that were due after the warm-up
  std::uint64_t unserved = 0;  // due, but not begun when the steps ended
  bool kept_up = true;         // no thread was late for all of the last quarter of its steps
};

/// Shared by the threads, each of which follows it with a Stepper.
class Schedule {
 public:
  // Before the steps.
  void set_plan(StepPlan plan) { plan_ = std::move(plan); }
  void expect_threads(std::uint64_t threads) { threads_ = threads; }

  /// At any time.
  [[nodiscard]] std::uint64_t ops_done() const { return ops_done_.load(std::memory_order_relaxed); }
  void thread_ended();

  // Once the threads have ended.
  [[nodiscard]] bool became_warm() const { return warm_.load(); }
  [[nodiscard]] bool ran_out_of_time() const { return out_of_time_.load(); }
  /// From the end of the warm-up to the last step.
  [[nodiscard]] std::optional<double> ops_per_s() const;
  [[nodiscard]] const Requests& requests() const { return requests_; }

 private:
  friend class Stepper;

  /// Returns the time of the first call.
  Instant begin();
  /// Also ends the warm-up when it is time.
  bool is_over(double elapsed_ms);
  void report(const Requests& requests);

  StepPlan plan_;
  std::uint64_t threads_ = 1;
  std::atomic<bool> warm_{false};
  std::atomic<bool> out_of_time_{false};
  std::atomic<std::uint64_t> ops_done_{0};
  std::atomic<std::uint64_t> ended_threads_{0};

  std::mutex mutex_;  // guards what follows
  std::optional<Instant> first_step_;
  Instant warm_since_;
  Instant last_step_;
  std::uint64_t warmup_ops_ = 0;
  Requests requests_;
};

}  // namespace g1
