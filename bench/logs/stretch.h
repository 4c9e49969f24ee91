// What logs say, as it is kept in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/logs/decorated_line.h"
#include "bench/logs/vocabulary.h"
#include "g1/telemetry/run_statistics.h"

namespace g1::logs {

/// A marking cycle takes an id between two pauses', and Serial's Full GC ends before the young pause around it.
inline constexpr std::uint64_t max_id_step = 2;

struct Change {
  std::size_t before = 0;
  std::size_t after = 0;
};

struct CpuTime {
  double user_ms = 0;
  double system_ms = 0;
};

/// What the lines around a pause's own line add to it.
struct PauseDetails {
  std::vector<PhaseLength> phases;
  std::optional<Change> eden, survivor, old, humongous;  // in regions
  std::optional<Change> old_generation_bytes;            // of a collector without regions
  std::optional<CpuTime> cpu;
  std::optional<double> safepoint_ms;
  bool to_space_exhausted = false;

  /// Takes from `other` what this lacks. Its phases go first.
  void fill_from(const PauseDetails& other);
};

struct HeapSizes {
  Change used_bytes;
  std::size_t committed_bytes = 0;
};

struct LoggedPause {
  const PauseTitle* title = nullptr;
  std::uint64_t gc_id = 0;
  double start_ms = 0;
  double length_ms = 0;
  std::optional<HeapSizes> sizes;
  std::unique_ptr<PauseDetails> details;  // a plain -Xlog:gc has none, and may have millions of pauses
  bool follows_gap = false;

  [[nodiscard]] double end_ms() const { return start_ms + length_ms; }
  PauseDetails& edit_details();
  [[nodiscard]] const PauseDetails& read_details() const;
  [[nodiscard]] bool evacuation_failed() const { return title->evacuation_failed || read_details().to_space_exhausted; }
};

struct LoggedCyclePhase {
  std::uint64_t gc_id = 0;
  std::string_view key;
  double start_ms = 0;
  double length_ms = 0;
  bool aborted = false;
};

/// Lines of one process, in order. Times are by the log's own clock.
struct Stretch {
  std::string file;              // where it begins
  std::size_t rank = 0;          // higher if it seems newer, for want of a wall clock
  bool starts_process = false;   // it has the header
  std::string_view collector;    // static; empty if unknown
  std::size_t region_bytes = 0;  // 0 if unknown, like the next
  std::size_t max_heap_bytes = 0;
  Stamp first;
  Stamp last;
  std::optional<std::uint64_t> highest_id;
  std::deque<LoggedPause> pauses;
  std::deque<LoggedCyclePhase> cycle_phases;

  // A rotation may fall among the lines of one pause.
  PauseDetails of_earlier_pause;
  PauseDetails of_next_pause;
  std::optional<std::uint64_t> next_pause_id;
};

}  // namespace g1::logs
