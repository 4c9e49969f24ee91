#pragma once

#include <cstddef>

namespace g1 {

/// All that the automatic values depend on.
struct Machine {
  unsigned cpus = 1;
  std::size_t memory_bytes = 0;
  unsigned numa_nodes = 1;
};

/// The CPUs and the memory that this process may use.
Machine this_machine();

}  // namespace g1
