#pragma once

#include <pthread.h>

#include <ctime>

namespace g1 {

/// A thread's CPU time, which any other thread may read while it lives.
class ThreadClock {
 public:
  explicit ThreadClock(pthread_t thread = pthread_self()) { pthread_getcpuclockid(thread, &clock_); }

  [[nodiscard]] double cpu_ms() const {
    timespec time{};
    clock_gettime(clock_, &time);
    return (1e3 * static_cast<double>(time.tv_sec)) + (1e-6 * static_cast<double>(time.tv_nsec));
  }

 private:
  clockid_t clock_{};
};

}  // namespace g1
