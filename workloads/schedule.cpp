#include "workloads/schedule.h"

namespace g1 {

Instant Schedule::begin() {
  const std::scoped_lock lock{mutex_};
  if (!first_step_) first_step_ = now();
  return *first_step_;
}

bool Schedule::is_over(double elapsed_ms) {
  if (!warm_.load(std::memory_order_acquire)) {
    if (elapsed_ms < 1000 * plan_.warmup_s) return false;
    const std::scoped_lock lock{mutex_};
    if (!warm_) {
      warm_since_ = now();
      warmup_ops_ = ops_done();
      if (plan_.on_warm) plan_.on_warm();
      warm_ = true;
    }
  }
  if (plan_.enough && plan_.enough()) return true;
  if (!plan_.duration_s || elapsed_ms < 1000 * *plan_.duration_s) return false;
  out_of_time_ = true;
  return true;
}

void Schedule::report(const Requests& requests) {
  const std::scoped_lock lock{mutex_};
  last_step_ = now();
  requests_.latency += requests.latency;
  requests_.unserved += requests.unserved;
  requests_.kept_up &= requests.kept_up;
}

void Schedule::thread_ended() {
  if (++ended_threads_ == threads_ && plan_.on_end) plan_.on_end();
}

std::optional<double> Schedule::ops_per_s() const {
  if (!warm_ || ops_done() == warmup_ops_) return std::nullopt;
  return 1000 * static_cast<double>(ops_done() - warmup_ops_) / ms_between(warm_since_, last_step_);
}

}  // namespace g1
