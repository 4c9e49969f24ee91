#include "concurrent/worker_binding.h"

#include <algorithm>
#include <utility>

#include "regions/check.h"

namespace g1 {

WorkerBinding::WorkerBinding(const Topology& topology, unsigned workers, CpuList cpus)
    : topology_(topology), cpus_(std::move(cpus)), anywhere_(topology.cpu_ids()), observations_(workers) {
  require(cpus_.empty() || cpus_.size() >= workers, "a bound gang has a CPU for each worker");
}

void WorkerBinding::settle(unsigned worker) {
  // TBB's threads serve every gang, so the cache belongs to the thread, and an unbound gang has to bind them to all
  // CPUs.
  static thread_local std::vector<unsigned> affinity;
  const std::span<const unsigned> wanted = cpus_of(worker);
  if (!std::ranges::equal(affinity, wanted) && (topology_.bind_thread(wanted) || affinity.empty())) {
    affinity = topology_.thread_affinity();
  }
  record(worker, affinity);
}

// The thread is not ours, and its owner may have rebound it since the last visit, so nothing is cached.
WorkerBinding::Visit::Visit(WorkerBinding& binding) : topology_(binding.topology_), home_(topology_.thread_affinity()) {
  const std::span<const unsigned> wanted = binding.cpus_of(0);
  moved_ = !binding.cpus_.empty() && !std::ranges::equal(home_, wanted) && topology_.bind_thread(wanted);
  binding.record(0, moved_ ? topology_.thread_affinity() : home_);
}

WorkerBinding::Visit::~Visit() {
  // This fails only if all of the thread's own CPUs have been taken away, and then it may as well stay.
  if (moved_) static_cast<void>(topology_.bind_thread(home_));
}

std::vector<std::vector<unsigned>> WorkerBinding::observed() const {
  std::vector<std::vector<unsigned>> all;
  for (const Observation& observation : observations_) {
    const std::scoped_lock lock{observation.mutex};
    all.push_back(observation.cpus);
  }
  while (!all.empty() && all.back().empty()) all.pop_back();
  return all;
}

std::span<const unsigned> WorkerBinding::cpus_of(unsigned worker) const {
  if (cpus_.empty()) return anywhere_;
  return {&cpus_[worker], 1};
}

void WorkerBinding::record(unsigned worker, const std::vector<unsigned>& affinity) {
  Observation& observation = observations_[worker];
  const std::scoped_lock lock{observation.mutex};
  observation.cpus = affinity;
}

}  // namespace g1
