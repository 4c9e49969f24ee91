#include "bench/topology_command.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

namespace g1 {
namespace {

using testing::HasSubstr;

Topology two_sockets() { return Topology::synthetic("pack:2 numa:1 core:2 pu:1", std::vector{0U, 1U, 2U}); }

Settings settings_for(BindPolicy bind, std::size_t pause_workers) {
  Settings settings;
  settings.bind = bind;
  settings.parallel_gc_threads = pause_workers;
  settings.conc_gc_threads = 1;
  return settings;
}

TEST(TopologyCommand, TableShowsTheMachineAndEachGang) {
  EXPECT_EQ(topology_table(two_sockets(), settings_for(BindPolicy::scatter, 3)),
            R"(CPUs              3 allowed of 4
Packages          2
NUMA nodes        2
Cores             3
Threads per core  1

CPU  Package  Node  Core
  0        0     0     0
  1        0     0     1
  2        1     1     2

Gang        Workers  CPU of each worker (--bind scatter)
pause             3  0 2 1
marking           1  1
refinement        0  -
)");
}

TEST(TopologyCommand, TableSaysWhenWorkersAreUnboundOrTooMany) {
  const std::string table = topology_table(two_sockets(), settings_for(BindPolicy::none, 4));
  EXPECT_THAT(table, HasSubstr("4  any"));
  EXPECT_THAT(table, HasSubstr("Oversubscribed"));
}

TEST(TopologyCommand, JsonHasTheSameFacts) {
  const nlohmann::json json = topology_json(two_sockets(), settings_for(BindPolicy::scatter, 3));
  EXPECT_EQ(json["machine"]["total_cpus"], 4);
  EXPECT_EQ(json["machine"]["cpus"][2].dump(), R"({"core":2,"id":2,"node":1,"package":1})");
  EXPECT_EQ(json["placement"], nlohmann::json::parse(R"({
    "bind": "scatter", "oversubscribed": false, "pause": {"workers": 3, "cpus": [0, 2, 1]},
    "marking": {"workers": 1, "cpus": [1]}, "refinement": {"workers": 0, "cpus": []}, "mutators": {"cpus": []}})"));
}

}  // namespace
}  // namespace g1
