#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace g1 {

class Topology;

/// `compact` fills one package's cores before the next package's. `scatter` takes a core from each package and NUMA
/// node in turn. Both give every core one thread before any core gets a second.
enum class BindPolicy : std::uint8_t { compact, scatter, none };

std::string_view to_string(BindPolicy policy);

/// Throws BadInput unless `name` is a policy's.
BindPolicy parse_bind_policy(std::string_view name);

/// The operating system's CPU number for each worker of a gang, by worker index. Empty when they are not bound.
using CpuList = std::vector<unsigned>;

struct ThreadCounts {
  unsigned pause = 1;
  unsigned marking = 1;
  unsigned refinement = 1;
};

struct Placement {
  CpuList pause;
  CpuList marking;
  CpuList refinement;
  CpuList mutators;             // each takes the first of these that has the fewest
  bool oversubscribed = false;  // a gang has more workers than the process has CPUs
};

/// Pause workers take CPUs in the policy's order, and start again when they run out. Worker 0 is the pause's leader.
///
/// Marking and then refinement workers take them from the far end, and get the leader's CPU only if it is the only one:
/// a TBB thread sleeps with its last binding and may next be woken for a pause, where it would queue behind the leader.
Placement place(const Topology& topology, BindPolicy policy, ThreadCounts counts);

/// Mutators are placed as pause workers are, since the two never run together.
CpuList place_mutators(const Topology& topology, BindPolicy policy, unsigned count);

}  // namespace g1
