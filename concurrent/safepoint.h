// Stopping the world, by cooperation.
//
// A thread may touch the heap only while it is *running*, and a running thread polls often. To stop the world, a leader
// raises the epoch, which fails every poll, and waits until nobody else runs. A thread that is blocked or idle has left
// the running set beforehand, so it costs a pause nothing.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>

#include "concurrent/clock.h"
#include "regions/units.h"

namespace g1 {

class Safepoint {
 public:
  enum class Role : std::uint8_t { mutator, worker };

  struct Stop {
    Instant requested;
    Instant mutators_stopped;
  };

  /// One thread's membership. It starts out running.
  class Participant {
   public:
    Participant(Safepoint& safepoint, Role role) : safepoint_{safepoint}, role_{role} { enter(); }
    ~Participant() { leave(); }
    Participant(const Participant&) = delete;
    Participant& operator=(const Participant&) = delete;

    [[nodiscard]] bool should_yield() const { return safepoint_.epoch_.load(std::memory_order_relaxed) != seen_; }

    /// Lets a pause or a handshake happen if one is waiting.
    void poll() {
      if (should_yield()) [[unlikely]] {
        yield();
      }
    }

    /// Leaves the running set while `wait` runs, and then waits for the end of any pause that is under way.
    void while_away(const std::function<void()>& wait);

    /// Stops all other threads. If another thread got there first, waits out its pause and returns nothing: whatever
    /// made this thread want a pause may have been dealt with.
    std::optional<Stop> try_stop_world();
    void resume_world();

    /// The longest that a pause has waited for this thread to poll.
    [[nodiscard]] double longest_yield_ms() const { return longest_yield_ms_; }

   private:
    void enter();
    void leave();
    void yield();
    void leave_locked();
    void enter_locked(std::unique_lock<std::mutex>& lock);

    Safepoint& safepoint_;
    Role role_;
    std::uint64_t seen_ = 0;
    double longest_yield_ms_ = 0;
  };

  /// Runs `change`, then waits until every mutator that was running has polled. They do not wait for each other.
  /// The caller is a running worker, and there is one such caller at a time.
  void handshake(const std::function<void()>& change);

  [[nodiscard]] std::size_t running_mutators() const;

 private:
  alignas(cache_line_bytes) std::atomic<std::uint64_t> epoch_{0};

  alignas(cache_line_bytes) mutable std::mutex mutex_;
  std::condition_variable all_stopped_;
  std::condition_variable resumed_;
  std::condition_variable acknowledged_;
  std::array<std::size_t, 2> running_{};  // by role
  std::array<std::size_t, 2> parked_{};
  bool stopping_ = false;
  Stop stop_;
  std::uint64_t resumed_epoch_ = 0;
  std::uint64_t handshake_epoch_ = 0;
  std::size_t unacknowledged_ = 0;
};

}  // namespace g1
