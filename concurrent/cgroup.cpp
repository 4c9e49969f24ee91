#include "concurrent/cgroup.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>

#include "regions/units.h"

namespace g1 {
namespace {

namespace fs = std::filesystem;

/// The file's number in that column, or 0 where it sets no limit: the file is missing, or says "max" or -1.
std::size_t read_limit(const fs::path& file, int column = 0) {
  std::ifstream in{file};
  std::int64_t value = 0;
  for (int i = 0; i <= column; ++i) in >> value;
  return in && value > 0 ? value : 0;
}

void limit_cpus(CgroupLimits& limits, std::size_t quota, std::size_t period) {
  if (quota != 0 && period != 0) limits.cpus = std::min(limits.cpus, ceil_div(quota, period));
}

void limit_memory(CgroupLimits& limits, std::size_t bytes) {
  if (bytes != 0) limits.memory_bytes = std::min(limits.memory_bytes, bytes);
}

void apply_group(CgroupLimits& limits, const fs::path& group) {
  limit_cpus(limits, read_limit(group / "cpu.max"), read_limit(group / "cpu.max", 1));
  limit_cpus(limits, read_limit(group / "cpu.cfs_quota_us"), read_limit(group / "cpu.cfs_period_us"));
  limit_memory(limits, read_limit(group / "memory.max"));
  limit_memory(limits, read_limit(group / "memory.limit_in_bytes"));
}

}  // namespace

CgroupLimits read_cgroup_limits(const std::string& membership_file, const std::string& mount_point) {
  CgroupLimits limits;
  std::ifstream membership{membership_file};
  std::string id;
  std::string controllers;
  std::string path;
  // A line is "id:controllers:path". Each v1 hierarchy is mounted under its controllers' names; v2 names none.
  while (std::getline(membership, id, ':') && std::getline(membership, controllers, ':') &&
         std::getline(membership, path)) {
    // A container may see its own group at the top of the mount, and nothing at `path`.
    fs::path group = fs::path{mount_point} / controllers;
    apply_group(limits, group);
    for (const fs::path& step : fs::path{path}.relative_path()) apply_group(limits, group /= step);
  }
  return limits;
}

}  // namespace g1
