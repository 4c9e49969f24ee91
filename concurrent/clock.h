#pragma once

#include <chrono>
#include <cstddef>

namespace g1 {

using Instant = std::chrono::steady_clock::time_point;

inline Instant now() { return std::chrono::steady_clock::now(); }

inline double ms_between(Instant start, Instant end) {
  return std::chrono::duration<double, std::milli>{end - start}.count();
}

struct ProcessUsage {
  double user_ms = 0;
  double system_ms = 0;
  std::size_t peak_resident_bytes = 0;
};

ProcessUsage process_usage();

/// The CPU time of the calling thread so far.
double thread_cpu_ms();

class Stopwatch {
 public:
  /// Milliseconds since it was made or last asked.
  double lap() {
    const Instant previous = start_;
    start_ = now();
    return ms_between(previous, start_);
  }

 private:
  Instant start_ = now();
};

}  // namespace g1
