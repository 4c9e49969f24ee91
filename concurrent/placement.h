#pragma once

#include <cstdint>
#include <vector>

namespace g1 {

enum class BindPolicy : std::uint8_t { compact, scatter, none };

/// The operating system's CPU number for each worker of a gang, by worker index. Empty when they are not bound.
using CpuList = std::vector<unsigned>;

struct ThreadCounts {
  unsigned pause = 1;
  unsigned marking = 1;
  unsigned refinement = 1;
};

struct Placement {
  CpuList pause;
  CpuList marking;
  CpuList refinement;
  bool oversubscribed = false;  // a gang has more workers than the process has CPUs
};

}  // namespace g1
