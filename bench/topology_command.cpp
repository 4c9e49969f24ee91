#include "bench/topology_command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <nlohmann/json.hpp>
#include <string_view>

#include "g1/machine_use.h"

namespace g1 {
namespace {

struct GangRow {
  const char* name;
  unsigned workers;
  CpuList cpus;
};

struct Plan {
  std::array<GangRow, 3> gangs;
  CpuList mutators;
  bool oversubscribed;
};

Plan plan_for(const Topology& topology, const Settings& settings) {
  const ThreadCounts counts = thread_counts(settings);
  const Placement placement = placement_for(topology, settings);
  return {.gangs = {{{"pause", counts.pause, placement.pause},
                     {"marking", counts.marking, placement.marking},
                     {"refinement", counts.refinement, placement.refinement}}},
          .mutators = placement.mutators,
          .oversubscribed = placement.oversubscribed};
}

std::string machine_table(const Topology& topology) {
  std::string text;
  const auto row = [&text](std::string_view name, auto value) { text += fmt::format("{:<18}{}\n", name, value); };
  row("CPUs", fmt::format("{} allowed of {}", topology.allowed_cpus(), topology.total_cpus()));
  row("Packages", topology.packages());
  row("NUMA nodes", topology.numa_nodes());
  row("Cores", topology.cores());
  row("Threads per core", topology.threads_per_core());
  text += "\nCPU  Package  Node  Core\n";
  for (const Cpu& cpu : topology.cpus()) {
    text += fmt::format("{:>3}  {:>7}  {:>4}  {:>4}\n", cpu.id, cpu.package, cpu.node, cpu.core);
  }
  return text;
}

std::string describe_cpus(const GangRow& gang) {
  if (gang.workers == 0) return "-";
  return gang.cpus.empty() ? "any" : fmt::format("{}", fmt::join(gang.cpus, " "));
}

}  // namespace

std::string topology_table(const Topology& topology, const Settings& settings) {
  const Plan plan = plan_for(topology, settings);
  std::string text = machine_table(topology);
  text += fmt::format("\nGang        Workers  CPU of each worker (--bind {})\n", to_string(settings.bind));
  for (const GangRow& gang : plan.gangs) {
    text += fmt::format("{:<10}  {:>7}  {}\n", gang.name, gang.workers, describe_cpus(gang));
  }
  if (!plan.mutators.empty())
    text += fmt::format("\nMutators take these CPUs in turn: {}\n", fmt::join(plan.mutators, " "));
  if (plan.oversubscribed) text += "\nOversubscribed: a gang has more workers than the process has CPUs.\n";
  return text;
}

nlohmann::json topology_json(const Topology& topology, const Settings& settings) {
  nlohmann::json machine{{"total_cpus", topology.total_cpus()}, {"allowed_cpus", topology.allowed_cpus()},
                         {"packages", topology.packages()},     {"numa_nodes", topology.numa_nodes()},
                         {"cores", topology.cores()},           {"threads_per_core", topology.threads_per_core()}};
  for (const Cpu& cpu : topology.cpus()) {
    machine["cpus"].push_back({{"id", cpu.id}, {"package", cpu.package}, {"node", cpu.node}, {"core", cpu.core}});
  }
  const Plan plan = plan_for(topology, settings);
  nlohmann::json placement{{"bind", to_string(settings.bind)}, {"oversubscribed", plan.oversubscribed}};
  for (const GangRow& gang : plan.gangs) placement[gang.name] = {{"workers", gang.workers}, {"cpus", gang.cpus}};
  placement["mutators"] = {{"cpus", plan.mutators}};
  return {{"machine", machine}, {"placement", placement}};
}

}  // namespace g1
