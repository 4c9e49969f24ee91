// The figures that explain a live marking. docs/output.md defines each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "concurrent/satb.h"
#include "regions/units.h"

namespace g1 {

constexpr double in_mb(std::size_t bytes) { return static_cast<double>(bytes) / static_cast<double>(mb); }

/// Wall time between pauses, and what all mutators allocated in it.
struct MutatorRun {
  double ms = 0;
  std::size_t allocated_bytes = 0;

  [[nodiscard]] double mb_per_second() const { return ms > 0 ? in_mb(allocated_bytes) * 1000 / ms : 0; }

  void operator+=(const MutatorRun& other) {
    ms += other.ms;
    allocated_bytes += other.allocated_bytes;
  }
};

struct MutatorThroughput {
  MutatorRun in_marking;
  MutatorRun outside_marking;
};

struct RemarkWork {
  double ms = 0;  // of rescanning and marking; the pause also frees regions and chooses candidates
  std::size_t rescanned_references = 0;
  std::size_t rescanned_bytes = 0;
  std::size_t marked_bytes = 0;
};

/// Of one marking, or of several together.
struct MarkingCosts {
  double wall_ms = 0;  // from Concurrent Start to the end of Remark's marking
  double cpu_ms = 0;
  double longest_yield_ms = 0;
  std::size_t marked_bytes = 0;
  std::optional<std::size_t> floating_bytes;  // marked, but unreachable at Remark
  BarrierEntries barrier;
  RemarkWork remark;

  void operator+=(const MarkingCosts& other) {
    wall_ms += other.wall_ms;
    cpu_ms += other.cpu_ms;
    longest_yield_ms = std::max(longest_yield_ms, other.longest_yield_ms);
    marked_bytes += other.marked_bytes;
    if (other.floating_bytes) floating_bytes = floating_bytes.value_or(0) + *other.floating_bytes;
    barrier.logged += other.barrier.logged;
    barrier.handed_over += other.barrier.handed_over;
    remark.ms += other.remark.ms;
    remark.rescanned_references += other.remark.rescanned_references;
    remark.rescanned_bytes += other.remark.rescanned_bytes;
    remark.marked_bytes += other.remark.marked_bytes;
  }
};

}  // namespace g1
