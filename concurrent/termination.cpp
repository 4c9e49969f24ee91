#include "concurrent/termination.h"

#include <algorithm>
#include <array>
#include <thread>

#include "concurrent/clock.h"
#include "concurrent/jitter.h"

namespace g1 {
namespace {

using std::chrono::microseconds;

/// Yielding keeps the CPU for those with work when workers outnumber CPUs. After this long, naps keep a worker with
/// nothing to steal, as on one long list, from burning a core.
constexpr microseconds spin_time{300};
constexpr microseconds longest_nap{1000};

/// Hassanein's optimised work-stealing termination (ISMM 2016), which HotSpot uses. One idle worker looks for work
/// while the others sleep, so the queues' cache lines have one reader instead of many.
class SpinMaster final : public Termination {
 public:
  bool wait_for_work(const std::function<bool()>& work_is_visible) override {
    go_idle();
    while (!over()) {
      if (!spin_as_master(work_is_visible)) nap(longest_nap);
      if (!work_is_visible()) continue;
      // How much work there is cannot be seen, so each worker that finds some wakes the next.
      wake_one();
      return resume();
    }
    return false;
  }

 private:
  /// Returns whether it saw work. It does not look if another worker is the master.
  bool spin_as_master(const std::function<bool()>& work_is_visible) {
    if (has_master_.exchange(true)) return false;
    bool seen = false;
    for (const Instant end = now() + spin_time; !seen && !over() && now() < end; std::this_thread::yield()) {
      seen = work_is_visible();
    }
    has_master_ = false;
    return seen;
  }

  std::atomic<bool> has_master_{false};
};

template <class Kind>
std::unique_ptr<Termination> make_termination_of() {
  return std::make_unique<Kind>();
}

}  // namespace

std::span<const TerminationEntry> termination_catalog() {
  static constexpr std::array catalog{
      TerminationEntry{"spin", "every idle worker looks for work", make_termination_of<Termination>},
      TerminationEntry{"spin-master", "one idle worker looks for work and wakes the others, as in HotSpot",
                       make_termination_of<SpinMaster>},
  };
  return catalog;
}

bool Termination::join(unsigned worker) { return worker == 0 || activate(); }

bool Termination::activate() {
  Jitter::point();

  unsigned active = active_.load(std::memory_order_acquire);
  while (active > 0 && !active_.compare_exchange_weak(active, active + 1, std::memory_order_acq_rel)) {
  }
  return active > 0;
}

void Termination::abandon() {
  Jitter::point();

  if (active_.fetch_sub(1, std::memory_order_acq_rel) > 1) return;
  const std::scoped_lock lock{mutex_};
  alarm_.notify_all();
}

void Termination::go_idle() {
  idle_.fetch_add(1, std::memory_order_relaxed);
  abandon();
}

bool Termination::resume() {
  if (!activate()) return false;
  idle_.fetch_sub(1, std::memory_order_relaxed);
  return true;
}

void Termination::nap(microseconds time) {
  std::unique_lock lock{mutex_};
  if (!over()) alarm_.wait_for(lock, time);  // NOLINT(bugprone-spuriously-wake-up-functions): callers look again
}

bool Termination::wait_for_work(const std::function<bool()>& work_is_visible) {
  go_idle();
  const Instant start = now();
  while (!over()) {
    if (work_is_visible()) return resume();
    const auto waited = std::chrono::duration_cast<microseconds>(now() - start);
    if (waited < spin_time) {
      std::this_thread::yield();
    } else {
      nap(std::min(waited / 4, longest_nap));
    }
  }
  return false;
}

}  // namespace g1
