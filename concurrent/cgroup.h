#pragma once

#include <cstddef>
#include <limits>
#include <string>

namespace g1 {

struct CgroupLimits {
  static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

  std::size_t cpus = unlimited;  // the quota, rounded up
  std::size_t memory_bytes = unlimited;
};

/// The tightest limits of the process's control groups (v1 and v2) and of their ancestors.
CgroupLimits read_cgroup_limits(const std::string& membership_file = "/proc/self/cgroup",
                                const std::string& mount_point = "/sys/fs/cgroup");

}  // namespace g1
