#include "g1/machine_use.h"

#include <gmock/gmock.h>

#include <thread>

#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

using testing::ElementsAre;

TEST(MachineUse, PauseWorkersMarkersAndMutatorsAreBoundSeparately) {
  const Topology two_sockets = Topology::synthetic("pack:2 numa:1 core:2 pu:1");
  Settings settings = settings_from("-XX:ParallelGCThreads=2 -XX:ConcGCThreads=1");
  EXPECT_THAT(placement_for(two_sockets, settings).marking, ElementsAre(3));
  EXPECT_THAT(placement_for(two_sockets, settings).mutators, ElementsAre());
  settings.bind_markers = BindPolicy::none;
  settings.bind_mutators = BindPolicy::scatter;
  const Placement placement = placement_for(two_sockets, settings);
  EXPECT_THAT(placement.pause, ElementsAre(0, 1));
  EXPECT_THAT(placement.marking, ElementsAre());
  EXPECT_THAT(placement.mutators, ElementsAre(0, 2, 1, 3));
}

TEST(MachineUse, BoundMutatorsGetACpuEachAndTheirAffinityBack) {
  const Topology& machine = Topology::machine();
  Settings settings = settings_from("-Xmx16m");
  settings.bind_mutators = BindPolicy::compact;
  const CpuList cpus = placement_for(machine, settings).mutators;
  Heap heap{settings};
  const std::vector<unsigned> before = machine.thread_affinity();
  {
    const Mutator first{heap};
    EXPECT_THAT(machine.thread_affinity(), ElementsAre(cpus.front()));
    const std::jthread other{[&] {
      const Mutator second{heap};
      EXPECT_THAT(machine.thread_affinity(), ElementsAre(cpus[1 % cpus.size()]));
    }};
  }
  EXPECT_EQ(machine.thread_affinity(), before);
}

TEST(MachineUse, UnderUseNumaEachNodeFillsItsOwnEdenRegionsWhileItHasAny) {
  Settings settings = settings_from("-Xms16m -Xmx16m -XX:+UseTransparentHugePages");
  settings.use_numa = true;
  HeapMemory memory{layout_for(Topology::synthetic("pack:2 numa:1 core:2 pu:1"), settings)};
  memory.regions.grow(16);
  for (const Region& region : memory.regions.committed()) EXPECT_EQ(region.node, raw(region.index) / 2 % 2);

  Allocator allocator{memory, settings};
  allocator.set_eden_limit(16);
  const auto node_of_buffer = [&](unsigned node) {
    return memory.regions[memory.geometry.region_of(allocator.in_eden(mb / 2, mb / 2, node).begin)].node;
  };
  EXPECT_EQ(node_of_buffer(0), 0U);
  for (int buffer = 0; buffer < 16; ++buffer) EXPECT_EQ(node_of_buffer(1), 1U);
  EXPECT_EQ(node_of_buffer(1), 0U) << "a node without free regions borrows one";
  EXPECT_EQ(memory.regions.count(RegionKind::eden), 10U);
}

}  // namespace
}  // namespace g1
