#include "concurrent/termination.h"

#include <algorithm>
#include <thread>

#include "concurrent/clock.h"
#include "concurrent/jitter.h"

namespace g1 {

bool Termination::join(unsigned worker) { return worker == 0 || reactivate(); }

bool Termination::reactivate() {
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
  ended_.notify_all();
}

bool Termination::wait_for_work(const std::function<bool()>& work_is_visible) {
  using std::chrono::microseconds;
  idle_.fetch_add(1, std::memory_order_relaxed);
  abandon();
  // Yielding keeps the CPU for those with work when workers outnumber CPUs. After a while, naps that grow with the
  // wait keep a worker with nothing to steal, as on one long list, from burning a core.
  const Instant start = now();
  while (!over()) {
    if (work_is_visible() && reactivate()) {
      idle_.fetch_sub(1, std::memory_order_relaxed);
      return true;
    }
    const auto waited = std::chrono::duration_cast<microseconds>(now() - start);
    if (waited < microseconds{300}) {
      std::this_thread::yield();
    } else {
      std::unique_lock lock{mutex_};
      ended_.wait_for(lock, std::min(waited / 4, microseconds{1000}), [&] { return over(); });
    }
  }
  return false;
}

}  // namespace g1
