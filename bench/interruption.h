#pragma once

#include <atomic>
#include <csignal>

namespace g1 {

/// While it lives, SIGINT and SIGTERM set `stop`. One more, over a second later, ends the process at once.
/// Only one may exist at a time.
class Interruption {
 public:
  explicit Interruption(std::atomic<bool>& stop);
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  /// The first signal that came, or 0.
  [[nodiscard]] static int signal();

 private:
  struct sigaction earlier_interrupt_{};
  struct sigaction earlier_terminate_{};
};

}  // namespace g1
