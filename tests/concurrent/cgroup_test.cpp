#include "concurrent/cgroup.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>

namespace g1 {
namespace {

namespace fs = std::filesystem;

CgroupLimits limits_of(const std::string& membership, std::map<std::string, std::string> files) {
  const fs::path mount = testing::TempDir() + "g1lab-cgroup-" + std::to_string(getpid());
  files["membership"] = membership;
  for (const auto& [name, text] : files) {
    fs::create_directories((mount / name).parent_path());
    std::ofstream{mount / name} << text << '\n';
  }
  const CgroupLimits limits = read_cgroup_limits(mount / "membership", mount);
  fs::remove_all(mount);
  return limits;
}

TEST(Cgroup, Version2TakesTheTightestAncestorAndRoundsTheQuotaUp) {
  const CgroupLimits limits = limits_of("0::/pod/app", {{"pod/cpu.max", "250000 100000"},
                                                        {"pod/app/cpu.max", "max 100000"},
                                                        {"pod/memory.max", "8192"},
                                                        {"pod/app/memory.max", "4096"},
                                                        {"other/memory.max", "1024"}});
  EXPECT_EQ(limits.cpus, 3U);
  EXPECT_EQ(limits.memory_bytes, 4096U);
}

TEST(Cgroup, Version1InAContainerThatSeesOnlyItsOwnGroup) {
  const CgroupLimits limits = limits_of("5:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/",
                                        {{"cpu,cpuacct/cpu.cfs_quota_us", "50000"},
                                         {"cpu,cpuacct/cpu.cfs_period_us", "100000"},
                                         {"memory/memory.limit_in_bytes", "8589934592"}});
  EXPECT_EQ(limits.cpus, 1U);
  EXPECT_EQ(limits.memory_bytes, 8589934592U);
}

TEST(Cgroup, MaxAndMinusOneAndNoCgroupsAreNoLimit) {
  for (const CgroupLimits& limits :
       {limits_of("0::/", {{"cpu.max", "max 100000"}, {"memory.max", "max"}}),
        limits_of("1:cpu:/", {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}}),
        limits_of("", {})}) {
    EXPECT_EQ(limits.cpus, CgroupLimits::unlimited);
    EXPECT_EQ(limits.memory_bytes, CgroupLimits::unlimited);
  }
}

}  // namespace
}  // namespace g1
