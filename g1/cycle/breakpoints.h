#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>

namespace g1 {

enum class Breakpoint : std::uint8_t {
  before_root_regions,
  before_marking,
  before_remark,
  before_rebuild,
  before_cleanup,
  before_clearing,
};

/// Lets a test hold the concurrent cycle at a point, with pauses and mutators free to run meanwhile.
class Breakpoints {
 public:
  /// Lets the cycle go on from where it is held, until it next comes to `point`; with none, it is never held.
  void run_to(std::optional<Breakpoint> point) {
    const std::scoped_lock lock{mutex_};
    target_ = point;
    held_ = false;
    changed_.notify_all();
  }

  /// A mutator calls it inside `blocking`. It also returns if the cycle is cancelled, as by a failed verification.
  void wait_until_held() {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [&] { return held_ || !target_; });
  }

  /// For the cycle's thread, while it is not in the running set.
  void pass(Breakpoint point) {
    std::unique_lock lock{mutex_};
    if (target_ != point) return;
    held_ = true;
    changed_.notify_all();
    changed_.wait(lock, [&] { return !held_; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Breakpoint> target_;
  bool held_ = false;
};

}  // namespace g1
