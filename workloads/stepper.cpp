#include "workloads/stepper.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

namespace g1 {

Stepper::Stepper(Schedule& schedule, Mutator& mutator, std::uint64_t thread, std::uint64_t count,
                 std::function<void()> checkpoint)
    : schedule_{schedule},
      mutator_{mutator},
      checkpoint_{std::move(checkpoint)},
      count_{count},
      origin_{schedule.begin()} {
  if (const auto& rate = schedule.plan_.rate) {
    constexpr double never_ms = 1e15;  // keeps the arithmetic finite
    const double spacing_ms = std::min(1000 / *rate, never_ms);
    interval_ms_ = spacing_ms * static_cast<double>(schedule.threads_);
    first_due_ms_ = elapsed_ms() + (spacing_ms * static_cast<double>(thread));
  }
}

Stepper::~Stepper() {
  requests_.kept_up = 4 * late_in_a_row_ <= done_;
  schedule_.report(requests_);
}

std::uint64_t Stepper::next_batch() {
  const double now_ms = elapsed_ms();
  done_ += batch_;
  schedule_.ops_done_.fetch_add(batch_, std::memory_order_relaxed);
  if (schedule_.plan_.rate) return batch_ = await_request(now_ms) ? 1 : 0;
  return batch_ = schedule_.is_over(now_ms) ? 0 : next_closed_batch(now_ms);
}

// A step may take 20 ns or 20 ms. Batches of 0.1 ms make the clock cheap, and still end the steps on time.
std::uint64_t Stepper::next_closed_batch(double now_ms) {
  constexpr double wanted_ms = 0.1;
  constexpr std::uint64_t largest = 1U << 14U;
  const bool was_short = now_ms - std::exchange(batch_start_ms_, now_ms) < wanted_ms;
  const std::uint64_t steps = was_short ? 2 * batch_ : batch_ - (batch_ / 4) - 1;
  return std::min(batch_ == 0 ? 1 : std::clamp<std::uint64_t>(steps, 1, largest), count_ - done_);
}

double Stepper::due_ms(std::uint64_t step) const { return first_due_ms_ + (interval_ms_ * static_cast<double>(step)); }

bool Stepper::await_request(double now_ms) {
  if (batch_ > 0 && due_ms(done_ - 1) >= 1000 * schedule_.plan_.warmup_s) {
    requests_.latency.add(now_ms - due_ms(done_ - 1));
  }
  const double due = due_ms(done_);
  const bool late = done_ > 0 && now_ms > due;
  while (!schedule_.is_over(now_ms) && done_ < count_) {
    if (now_ms >= due) {
      late_in_a_row_ = late ? late_in_a_row_ + 1 : 0;
      return true;
    }
    wait_towards(due);
    now_ms = elapsed_ms();
  }
  if (late) {
    constexpr double most = 1e15;
    const auto overdue = static_cast<std::uint64_t>(std::min(1 + ((now_ms - due) / interval_ms_), most));
    requests_.unserved = std::min(overdue, count_ - done_);
  }
  return false;
}

// A sleep ends late by some tens of microseconds, which would count as latency, so the last stretch is a spin.
void Stepper::wait_towards(double due_ms) {
  static constexpr double spin_ms = 0.2;
  static constexpr double longest_sleep_ms = 5;
  mutator_.blocking([this, due_ms] {
    if (const double sleep_ms = due_ms - elapsed_ms() - spin_ms; sleep_ms > 0) {
      std::this_thread::sleep_for(std::chrono::duration<double, std::milli>{std::min(sleep_ms, longest_sleep_ms)});
      return;
    }
    while (elapsed_ms() < due_ms) {
    }
  });
  checkpoint_();
}

}  // namespace g1
