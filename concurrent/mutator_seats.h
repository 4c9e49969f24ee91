#pragma once

#include <mutex>
#include <vector>

#include "concurrent/placement.h"
#include "concurrent/topology.h"

namespace g1 {

/// Binds each mutator, as it attaches, to the CPU that has the fewest.
class MutatorSeats {
 public:
  /// With no `cpus`, it binds nothing.
  MutatorSeats(const Topology& topology, CpuList cpus)
      : topology_{topology}, cpus_{std::move(cpus)}, load_(cpus_.size()) {}

  /// Holds the calling thread to its CPU, and gives it its own affinity back at the end.
  class Seat {
   public:
    explicit Seat(MutatorSeats& seats);
    ~Seat();
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;

   private:
    MutatorSeats& seats_;
    std::size_t index_ = 0;
    std::vector<unsigned> home_;
  };

 private:
  const Topology& topology_;
  CpuList cpus_;
  std::mutex mutex_;
  std::vector<std::size_t> load_;
};

}  // namespace g1
