#include "concurrent/topology.h"

#include <fmt/core.h>
#include <hwloc.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <new>
#include <system_error>
#include <utility>

#include "concurrent/cgroup.h"
#include "regions/errors.h"

namespace g1 {
namespace {

using HwlocSet = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

HwlocSet make_bitmap(std::span<const unsigned> members = {}) {
  HwlocSet bitmap{hwloc_bitmap_alloc(), &hwloc_bitmap_free};
  if (!bitmap) throw std::bad_alloc();
  for (const unsigned member : members) hwloc_bitmap_set(bitmap.get(), member);
  return bitmap;
}

std::vector<unsigned> members_of(hwloc_const_bitmap_t bitmap) {
  std::vector<unsigned> members;
  for (int bit = hwloc_bitmap_first(bitmap); bit >= 0; bit = hwloc_bitmap_next(bitmap, bit)) members.push_back(bit);
  return members;
}

void throw_on_failure(int status, const char* action) {
  if (status != 0) throw std::system_error(errno, std::generic_category(), action);
}

std::shared_ptr<hwloc_topology> make_handle() {
  hwloc_topology_t handle = nullptr;
  throw_on_failure(hwloc_topology_init(&handle), "hwloc cannot start");
  return {handle, &hwloc_topology_destroy};
}

/// Loads the whole machine, by default without its caches: reading those takes most of the time.
void load(hwloc_topology_t handle, hwloc_type_filter_e caches = HWLOC_TYPE_FILTER_KEEP_NONE) {
  hwloc_topology_set_flags(handle, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  hwloc_topology_set_cache_types_filter(handle, caches);
  // This back end would run the calling thread on every CPU in turn, forbidden ones included.
  hwloc_topology_set_components(handle, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
  throw_on_failure(hwloc_topology_load(handle), "hwloc cannot read the machine's topology");
}

Cpu describe(hwloc_topology_t handle, hwloc_obj_t unit) {
  const hwloc_obj* core = hwloc_get_ancestor_obj_by_type(handle, HWLOC_OBJ_CORE, unit);
  const hwloc_obj* package = hwloc_get_ancestor_obj_by_type(handle, HWLOC_OBJ_PACKAGE, unit);
  return {.id = unit->os_index,
          .core = (core != nullptr ? core : unit)->logical_index,
          .package = package != nullptr ? package->logical_index : 0,
          .node = static_cast<unsigned>(std::max(hwloc_bitmap_first(unit->nodeset), 0))};
}

std::vector<unsigned> distinct(const std::vector<Cpu>& cpus, unsigned Cpu::* part) {
  const HwlocSet values = make_bitmap();
  for (const Cpu& cpu : cpus) hwloc_bitmap_set(values.get(), cpu.*part);
  return members_of(values.get());
}

bool is_real(hwloc_topology_t handle) { return hwloc_topology_is_thissystem(handle) != 0; }

bool set_memory_policy(hwloc_topology_t handle, void* start, std::size_t bytes, std::span<const unsigned> nodes,
                       hwloc_membind_policy_t policy) {
  return is_real(handle) &&
         hwloc_set_area_membind(handle, start, bytes, make_bitmap(nodes).get(), policy, HWLOC_MEMBIND_BYNODESET) == 0;
}

}  // namespace

const Topology& Topology::machine() {
  static const Topology topology = [] {
    const Handle handle = make_handle();
    load(handle.get());
    const HwlocSet allowed = make_bitmap();
    throw_on_failure(hwloc_get_cpubind(handle.get(), allowed.get(), HWLOC_CPUBIND_PROCESS),
                     "hwloc cannot read the process's affinity");
    return Topology{handle, members_of(allowed.get())};
  }();
  return topology;
}

Topology Topology::synthetic(const std::string& description, std::span<const unsigned> allowed) {
  const Handle handle = make_handle();
  // After a description that it rejected, hwloc would go on to load the real machine.
  if (hwloc_topology_set_synthetic(handle.get(), description.c_str()) != 0) {
    throw BadInput(fmt::format("'{}' is not a topology; write one like 'pack:2 numa:1 core:4 pu:2'", description));
  }
  load(handle.get());
  const std::vector<unsigned> all = members_of(hwloc_topology_get_topology_cpuset(handle.get()));
  for (const unsigned id : allowed) {
    if (!std::ranges::binary_search(all, id)) throw BadInput(fmt::format("'{}' has no CPU {}", description, id));
  }
  return {handle, allowed.empty() ? all : allowed};
}

Topology::Topology(Handle handle, std::span<const unsigned> allowed) : handle_(std::move(handle)) {
  const HwlocSet mask = make_bitmap(allowed);
  hwloc_obj_t unit = nullptr;
  while ((unit = hwloc_get_next_obj_inside_cpuset_by_type(handle_.get(), mask.get(), HWLOC_OBJ_PU, unit)) != nullptr) {
    cpus_.push_back(describe(handle_.get(), unit));
  }
}

std::vector<unsigned> Topology::cpu_ids() const { return distinct(cpus_, &Cpu::id); }
std::vector<unsigned> Topology::node_ids() const { return distinct(cpus_, &Cpu::node); }

unsigned Topology::total_cpus() const { return hwloc_get_nbobjs_by_type(handle_.get(), HWLOC_OBJ_PU); }
unsigned Topology::allowed_cpus() const { return static_cast<unsigned>(cpus_.size()); }
unsigned Topology::packages() const { return static_cast<unsigned>(distinct(cpus_, &Cpu::package).size()); }
unsigned Topology::numa_nodes() const { return static_cast<unsigned>(node_ids().size()); }
unsigned Topology::cores() const { return static_cast<unsigned>(distinct(cpus_, &Cpu::core).size()); }

unsigned Topology::threads_per_core() const {
  std::ptrdiff_t most = 0;
  for (const Cpu& cpu : cpus_) most = std::max(most, std::ranges::count(cpus_, cpu.core, &Cpu::core));
  return static_cast<unsigned>(most);
}

bool Topology::bind_thread(std::span<const unsigned> ids) const {
  return is_real(handle_.get()) && hwloc_set_cpubind(handle_.get(), make_bitmap(ids).get(), HWLOC_CPUBIND_THREAD) == 0;
}

std::vector<unsigned> Topology::thread_affinity() const {
  const HwlocSet mask = make_bitmap();
  throw_on_failure(hwloc_get_cpubind(handle_.get(), mask.get(), HWLOC_CPUBIND_THREAD),
                   "hwloc cannot read the thread's affinity");
  return members_of(mask.get());
}

unsigned Topology::current_node() const {
  const HwlocSet location = make_bitmap();
  throw_on_failure(hwloc_get_last_cpu_location(handle_.get(), location.get(), HWLOC_CPUBIND_THREAD),
                   "hwloc cannot tell which CPU the thread is on");
  const auto here = std::ranges::find(cpus_, static_cast<unsigned>(hwloc_bitmap_first(location.get())), &Cpu::id);
  // The affinity mask can be widened from outside, and callers index by `node_ids`.
  return (here != cpus_.end() ? *here : cpus_.front()).node;
}

bool Topology::bind_memory(void* start, std::size_t bytes, unsigned node) const {
  return set_memory_policy(handle_.get(), start, bytes, {&node, 1}, HWLOC_MEMBIND_BIND);
}

bool Topology::interleave_memory(void* start, std::size_t bytes) const {
  return set_memory_policy(handle_.get(), start, bytes, node_ids(), HWLOC_MEMBIND_INTERLEAVE);
}

unsigned available_cpus() {
  return static_cast<unsigned>(std::min<std::size_t>(Topology::machine().allowed_cpus(), read_cgroup_limits().cpus));
}

std::size_t available_memory_bytes() {
  const std::size_t ram = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return std::min(ram, read_cgroup_limits().memory_bytes);
}

std::size_t last_level_cache_bytes() {
  const std::shared_ptr<hwloc_topology> handle = make_handle();
  load(handle.get(), HWLOC_TYPE_FILTER_KEEP_ALL);
  const HwlocSet allowed = make_bitmap(Topology::machine().cpu_ids());
  for (const hwloc_obj_type_t level : {HWLOC_OBJ_L4CACHE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L2CACHE}) {
    std::size_t bytes = 0;
    for (hwloc_obj_t cache = nullptr; (cache = hwloc_get_next_obj_by_type(handle.get(), level, cache)) != nullptr;) {
      if (hwloc_bitmap_intersects(cache->cpuset, allowed.get()) != 0) bytes += cache->attr->cache.size;
    }
    if (bytes > 0) return bytes;
  }
  return 0;
}

unsigned numa_node_count() { return Topology::machine().numa_nodes(); }

}  // namespace g1
