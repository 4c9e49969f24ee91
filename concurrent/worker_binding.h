#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "concurrent/placement.h"
#include "concurrent/topology.h"

namespace g1 {

/// Puts threads where a gang's workers belong, and records where the operating system says they are. A thread that the
/// system refuses to move works where it is, and the record shows it.
class WorkerBinding {
 public:
  WorkerBinding(const Topology& topology, unsigned workers, CpuList cpus);

  /// Places the calling TBB thread as `worker`, and leaves it there. It costs no system call if it is there already.
  void settle(unsigned worker);

  /// Places the calling thread as worker 0 for a scope. In an unbound gang it stays as it is.
  class Visit {
   public:
    explicit Visit(WorkerBinding& binding);
    ~Visit();
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;

   private:
    const Topology& topology_;
    std::vector<unsigned> home_;
    bool moved_ = false;
  };

  /// By worker, up to the last that was ever placed.
  [[nodiscard]] std::vector<std::vector<unsigned>> observed() const;

 private:
  struct Observation {
    mutable std::mutex mutex;
    std::vector<unsigned> cpus;
  };

  [[nodiscard]] std::span<const unsigned> cpus_of(unsigned worker) const;
  void record(unsigned worker, const std::vector<unsigned>& affinity);

  Topology topology_;
  CpuList cpus_;
  std::vector<unsigned> anywhere_;
  std::vector<Observation> observations_;
};

}  // namespace g1
