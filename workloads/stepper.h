#pragma once

#include <cstdint>
#include <functional>

#include "g1/g1.h"
#include "workloads/schedule.h"

namespace g1 {

/// Hands one thread its steps in batches, so that the loop over a batch has no clock or option to look at.
class Stepper {
 public:
  /// The thread takes at most `count` steps. `checkpoint` is called while it waits, and may throw to end it.
  Stepper(Schedule& schedule, Mutator& mutator, std::uint64_t thread, std::uint64_t count,
          std::function<void()> checkpoint);
  ~Stepper();
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  /// Once the last batch is done: how many steps to take now, or 0 at the end. Safepoint.
  std::uint64_t next_batch();

 private:
  [[nodiscard]] double elapsed_ms() const { return ms_between(origin_, now()); }
  [[nodiscard]] double due_ms(std::uint64_t step) const;
  std::uint64_t next_closed_batch(double now_ms);
  /// Returns false if the steps ended first.
  bool await_request(double now_ms);
  void wait_towards(double due_ms);

  Schedule& schedule_;
  Mutator& mutator_;
  const std::function<void()> checkpoint_;
  const std::uint64_t count_;
  const Instant origin_;
  std::uint64_t done_ = 0;
  std::uint64_t batch_ = 0;
  double batch_start_ms_ = 0;

  // For an open loop.
  double first_due_ms_ = 0;
  double interval_ms_ = 0;
  std::uint64_t late_in_a_row_ = 0;
  Requests requests_;
};

}  // namespace g1
