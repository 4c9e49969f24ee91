#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>

#include "regions/units.h"

namespace g1 {

/// Decides when a phase with work stealing is over, among however many workers have joined it.
///
/// Only an active worker holds or makes work, and it goes idle only with its own queues empty. So when the count of
/// active workers reaches zero no work is left anywhere, and the count never rises again.
///
/// Here every idle worker looks for work by itself. A subclass has them wait in another way.
class Termination {
 public:
  virtual ~Termination() = default;

  /// Worker 0 is active from the start. Returns false for another if the phase is already over.
  bool join(unsigned worker);

  /// Goes idle until `work_is_visible` (then it is active again, and returns true) or the phase is over.
  virtual bool wait_for_work(const std::function<bool()>& work_is_visible);

  /// Leaves for good with work undone, as all workers do when a phase is aborted.
  void abandon();

  /// Whether sharing work would help.
  [[nodiscard]] bool someone_is_idle() const { return idle_.load(std::memory_order_relaxed) > 0; }

 protected:
  void go_idle();
  /// Makes an idle worker active again. Returns false if the phase is over.
  bool resume();
  [[nodiscard]] bool over() const { return active_.load(std::memory_order_acquire) == 0; }

  /// Sleeps until `time` has passed, the phase is over, or `wake_one` picks this worker.
  void nap(std::chrono::microseconds time);
  void wake_one() { alarm_.notify_one(); }

 private:
  bool activate();

  alignas(cache_line_bytes) std::atomic<unsigned> active_{1};
  std::atomic<unsigned> idle_{0};
  std::mutex mutex_;
  std::condition_variable alarm_;
};

struct TerminationEntry {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Termination> (*make)();
};

/// The first is the default.
std::span<const TerminationEntry> termination_catalog();

}  // namespace g1
