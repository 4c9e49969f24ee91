#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct hwloc_topology;

namespace g1 {

/// One hardware thread. `id` and `node` are the operating system's numbers; `core` and `package` count from 0 across
/// the machine.
struct Cpu {
  unsigned id = 0;
  unsigned core = 0;
  unsigned package = 0;
  unsigned node = 0;
};

/// A machine as hwloc sees it, and the means to place threads and memory on it. All but `total_cpus` describes only the
/// part that the process is allowed to run on. Any thread may call any method.
class Topology {
 public:
  /// This machine, with the CPUs that the process was allowed at the first call. Call it before pinning any thread.
  static const Topology& machine();

  /// An imaginary machine in hwloc's notation, such as "pack:2 numa:2 core:4 pu:2". It binds nothing. If `allowed` is
  /// not empty, the process is confined to those CPUs. Throws BadInput if either is wrong.
  static Topology synthetic(const std::string& description, std::span<const unsigned> allowed = {});

  /// In hwloc's order, in which the threads of a core are adjacent, and so are the cores of a node or a package.
  [[nodiscard]] const std::vector<Cpu>& cpus() const { return cpus_; }
  /// Ascending.
  [[nodiscard]] std::vector<unsigned> cpu_ids() const;
  [[nodiscard]] std::vector<unsigned> node_ids() const;

  [[nodiscard]] unsigned total_cpus() const;
  [[nodiscard]] unsigned allowed_cpus() const;
  [[nodiscard]] unsigned packages() const;
  [[nodiscard]] unsigned numa_nodes() const;
  [[nodiscard]] unsigned cores() const;
  /// Of the core that has most. Above 1, the machine has SMT.
  [[nodiscard]] unsigned threads_per_core() const;

  /// Confines the calling thread to the CPUs with these ids. Returns false if the system refused.
  [[nodiscard]] bool bind_thread(std::span<const unsigned> ids) const;
  /// The CPUs that the system allows the calling thread now, ascending.
  [[nodiscard]] std::vector<unsigned> thread_affinity() const;
  /// The NUMA node of the CPU that the calling thread is on.
  [[nodiscard]] unsigned current_node() const;

  /// Asks that pages of the range come from `node` when they are first touched. Returns false if the system refused.
  [[nodiscard]] bool bind_memory(void* start, std::size_t bytes, unsigned node) const;
  /// The same, from each node in turn.
  [[nodiscard]] bool interleave_memory(void* start, std::size_t bytes) const;

 private:
  using Handle = std::shared_ptr<hwloc_topology>;

  Topology(Handle handle, std::span<const unsigned> allowed);

  Handle handle_;
  std::vector<Cpu> cpus_;
};

/// How many CPUs the process can keep busy: those in its affinity mask, or its cgroup's quota rounded up if that is
/// less.
unsigned available_cpus();

/// The machine's RAM, or the cgroup's limit if that is less.
std::size_t available_memory_bytes();

/// The last-level caches of the CPUs that the process may run on, together. 0 if the system does not say.
std::size_t last_level_cache_bytes();

/// The NUMA nodes that the process may run on.
unsigned numa_node_count();

}  // namespace g1
