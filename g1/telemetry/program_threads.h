#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "concurrent/clock.h"
#include "g1/telemetry/thread_clock.h"

namespace g1 {

/// The CPU time that is the program's and not the collector's: that of the thread that made this, and of mutators.
/// It is right if each mutator has a new thread of its own, as in the workloads. Any thread may call any method.
class ProgramThreads {
 public:
  /// The calling thread is this mutator's.
  void add(const void* mutator);
  /// Returns when it was added.
  Instant remove(const void* mutator);
  /// For what a mutator's thread has done as the leader of a pause.
  void leave_out(double cpu_ms) { left_out_ms_ += cpu_ms; }

  [[nodiscard]] double cpu_ms();

 private:
  struct Attached {
    ThreadClock clock;
    Instant since = now();
  };

  const ThreadClock owner_;
  std::atomic<double> left_out_ms_{0};
  std::mutex mutex_;
  std::map<const void*, Attached> attached_;
  double detached_ms_ = 0;
};

}  // namespace g1
