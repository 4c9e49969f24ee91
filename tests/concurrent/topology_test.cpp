#include "concurrent/topology.h"

#include <gmock/gmock.h>
#include <linux/mempolicy.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <thread>

#include "regions/errors.h"
#include "regions/units.h"

namespace g1 {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<unsigned> kernel_affinity() {
  cpu_set_t mask;
  EXPECT_EQ(sched_getaffinity(0, sizeof mask, &mask), 0);
  std::vector<unsigned> cpus;
  for (unsigned cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) cpus.push_back(cpu);
  }
  return cpus;
}

/// -1 where the kernel or a container has no NUMA calls.
int kernel_memory_policy(void* address) {
  int policy = -1;
  syscall(SYS_get_mempolicy, &policy, nullptr, 0UL, address, static_cast<unsigned long>(MPOL_F_ADDR));
  return policy;
}

TEST(Topology, CountsTheLevelsOfASyntheticMachine) {
  const Topology topology = Topology::synthetic("pack:2 numa:2 core:3 pu:2");
  EXPECT_EQ(topology.total_cpus(), 24U);
  EXPECT_EQ(topology.allowed_cpus(), 24U);
  EXPECT_EQ(topology.packages(), 2U);
  EXPECT_THAT(topology.node_ids(), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(topology.cores(), 12U);
  EXPECT_EQ(topology.threads_per_core(), 2U);
  EXPECT_THAT(topology.cpus()[19], testing::FieldsAre(19, 9, 1, 3));
}

TEST(Topology, DescribesOnlyTheAllowedPart) {
  const Topology topology = Topology::synthetic("pack:2 numa:1 core:2 pu:2", std::vector{6U, 4U});
  EXPECT_EQ(topology.total_cpus(), 8U);
  EXPECT_THAT(topology.cpu_ids(), ElementsAre(4, 6));
  EXPECT_EQ(topology.packages(), 1U);
  EXPECT_THAT(topology.node_ids(), ElementsAre(1));
  EXPECT_EQ(topology.threads_per_core(), 1U);
}

TEST(Topology, WithoutCoresOrPackagesEachCpuIsACore) {
  const Topology topology = Topology::synthetic("pu:3");
  EXPECT_EQ(topology.cores(), 3U);
  EXPECT_EQ(topology.packages(), 1U);
  EXPECT_EQ(topology.numa_nodes(), 1U);
}

TEST(Topology, RejectsMalformedDescriptions) {
  for (const char* description : {"", "two sockets", "pack:2 core:x", "pack:0 pu:1", "pu:2 core:2"}) {
    EXPECT_THAT([&] { Topology::synthetic(description); }, ThrowsMessage<BadInput>(HasSubstr(description)));
  }
  EXPECT_THAT([] { Topology::synthetic("pu:2", std::vector{2U}); }, ThrowsMessage<BadInput>(HasSubstr("no CPU 2")));
}

TEST(Topology, ASyntheticMachineSaysThatItBindsNothing) {
  const Topology topology = Topology::synthetic("pu:2");
  const std::vector<unsigned> before = kernel_affinity();
  EXPECT_FALSE(topology.bind_thread(std::vector{0U}));
  EXPECT_EQ(kernel_affinity(), before);
}

TEST(Topology, TheMachineIsWhatTheKernelAllows) {
  const Topology& machine = Topology::machine();
  EXPECT_EQ(machine.cpu_ids(), kernel_affinity());
  EXPECT_GE(machine.total_cpus(), machine.allowed_cpus());
  EXPECT_THAT(available_cpus(), testing::AllOf(testing::Ge(1U), testing::Le(machine.allowed_cpus())));
  EXPECT_GT(available_memory_bytes(), 16 * mb);
  EXPECT_THAT(machine.node_ids(), Contains(machine.current_node()));
}

TEST(Topology, BindsOnlyTheCallingThread) {
  const Topology& machine = Topology::machine();
  const Cpu cpu = machine.cpus().back();
  std::thread{[&] {
    ASSERT_TRUE(machine.bind_thread({&cpu.id, 1}));
    EXPECT_THAT(kernel_affinity(), ElementsAre(cpu.id));
    EXPECT_THAT(machine.thread_affinity(), ElementsAre(cpu.id));
    EXPECT_EQ(machine.current_node(), cpu.node);
    EXPECT_FALSE(machine.bind_thread(std::vector{100'000U}));
  }}.join();
  EXPECT_EQ(kernel_affinity(), machine.cpu_ids());
}

TEST(Topology, SetsTheMemoryPolicyOfARange) {
  const Topology& machine = Topology::machine();
  void* range = mmap(nullptr, mb, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(range, MAP_FAILED);
  if (kernel_memory_policy(range) == -1) {
    EXPECT_FALSE(machine.interleave_memory(range, mb));
  } else {
    EXPECT_TRUE(machine.interleave_memory(range, mb));
    EXPECT_EQ(kernel_memory_policy(range), MPOL_INTERLEAVE);
    EXPECT_TRUE(machine.bind_memory(range, mb, machine.current_node()));
    EXPECT_THAT(kernel_memory_policy(range), testing::Not(testing::AnyOf(MPOL_DEFAULT, MPOL_INTERLEAVE)));
  }
  EXPECT_FALSE(machine.bind_memory(range, mb, 100'000));
  munmap(range, mb);
}

}  // namespace
}  // namespace g1
