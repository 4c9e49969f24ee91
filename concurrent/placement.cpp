#include "concurrent/placement.h"

#include <algorithm>
#include <array>

#include "concurrent/topology.h"
#include "regions/catalog.h"

namespace g1 {
namespace {

struct NamedPolicy {
  std::string_view name;
  BindPolicy policy;
};

constexpr std::array<NamedPolicy, 3> bind_policies{
    {{"compact", BindPolicy::compact}, {"scatter", BindPolicy::scatter}, {"none", BindPolicy::none}}};

/// A CPU, with its position among the allowed ones at each level of the machine.
struct RankedCpu {
  unsigned id;
  unsigned package;
  unsigned node_in_package;
  unsigned core_in_node;
  unsigned thread_in_core;
};

std::vector<RankedCpu> rank_cpus(const Topology& topology) {
  std::vector<RankedCpu> ranked;
  const Cpu* previous = nullptr;
  for (const Cpu& cpu : topology.cpus()) {
    if (previous == nullptr || cpu.package != previous->package) {
      ranked.push_back({cpu.id, cpu.package, 0, 0, 0});
    } else if (const RankedCpu last = ranked.back(); cpu.node != previous->node) {
      ranked.push_back({cpu.id, cpu.package, last.node_in_package + 1, 0, 0});
    } else if (cpu.core != previous->core) {
      ranked.push_back({cpu.id, cpu.package, last.node_in_package, last.core_in_node + 1, 0});
    } else {
      ranked.push_back({cpu.id, cpu.package, last.node_in_package, last.core_in_node, last.thread_in_core + 1});
    }
    previous = &cpu;
  }
  return ranked;
}

/// Empty for `none`.
std::vector<RankedCpu> policy_order(const Topology& topology, BindPolicy policy) {
  if (policy == BindPolicy::none) return {};
  std::vector<RankedCpu> order = rank_cpus(topology);
  std::ranges::sort(order, {}, [policy](const RankedCpu& cpu) {
    return policy == BindPolicy::compact
               ? std::array{cpu.thread_in_core, cpu.package, cpu.node_in_package, cpu.core_in_node}
               : std::array{cpu.thread_in_core, cpu.core_in_node, cpu.node_in_package, cpu.package};
  });
  return order;
}

/// Backwards and without the leader's CPU, but still whole cores first.
std::vector<RankedCpu> from_far_end(std::vector<RankedCpu> order) {
  std::ranges::reverse(order);
  if (order.size() > 1) order.pop_back();
  std::ranges::stable_sort(order, {}, &RankedCpu::thread_in_core);
  return order;
}

CpuList take(const std::vector<RankedCpu>& order, unsigned first, unsigned count) {
  if (order.empty()) return {};
  CpuList cpus(count);
  for (unsigned i = 0; i < count; ++i) cpus[i] = order[(first + i) % order.size()].id;
  return cpus;
}

}  // namespace

std::string_view to_string(BindPolicy policy) {
  return std::ranges::find(bind_policies, policy, &NamedPolicy::policy)->name;
}

BindPolicy parse_bind_policy(std::string_view name) {
  return find_named<NamedPolicy>(bind_policies, name, "binding policy").policy;
}

Placement place(const Topology& topology, BindPolicy policy, ThreadCounts counts) {
  const std::vector<RankedCpu> near = policy_order(topology, policy);
  const std::vector<RankedCpu> far = from_far_end(near);
  return {.pause = take(near, 0, counts.pause),
          .marking = take(far, 0, counts.marking),
          .refinement = take(far, counts.marking, counts.refinement),
          .mutators = {},
          .oversubscribed = std::max({counts.pause, counts.marking, counts.refinement}) > topology.allowed_cpus()};
}

CpuList place_mutators(const Topology& topology, BindPolicy policy, unsigned count) {
  return take(policy_order(topology, policy), 0, count);
}

}  // namespace g1
