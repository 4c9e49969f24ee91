#include "g1/telemetry/program_threads.h"

namespace g1 {

void ProgramThreads::add(const void* mutator) {
  const std::scoped_lock lock{mutex_};
  attached_.try_emplace(mutator);
}

Instant ProgramThreads::remove(const void* mutator) {
  const std::scoped_lock lock{mutex_};
  const Attached thread = attached_.extract(mutator).mapped();
  detached_ms_ += thread.clock.cpu_ms();
  return thread.since;
}

double ProgramThreads::cpu_ms() {
  const std::scoped_lock lock{mutex_};
  double total_ms = owner_.cpu_ms() + detached_ms_ - left_out_ms_;
  for (const auto& [mutator, thread] : attached_) total_ms += thread.clock.cpu_ms();
  return total_ms;
}

}  // namespace g1
