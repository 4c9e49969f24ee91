// The statistics that `g1lab run` and `g1lab stats` share. docs/stats.md defines each figure.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "g1/telemetry/pause_statistics.h"
#include "g1/telemetry/utilisation.h"

namespace g1 {

struct PhaseLength {
  std::string_view key;
  double length_ms = 0;
};

/// Calls `visit(key, total_ms)` once for each distinct phase, since optional rounds repeat theirs.
template <class Visit>
void for_each_phase_total(std::span<const PhaseLength> phases, Visit visit) {
  for (auto phase = phases.begin(); phase != phases.end(); ++phase) {
    if (std::ranges::find(phases.begin(), phase, phase->key, &PhaseLength::key) != phase) continue;
    double total_ms = 0;
    for (auto same = phase; same != phases.end(); ++same) total_ms += same->key == phase->key ? same->length_ms : 0;
    visit(phase->key, total_ms);
  }
}

/// What is known of one pause. The names are keys in JSON, and their text belongs to the caller.
struct PauseFacts {
  std::string_view kind;
  double start_ms = 0;
  double length_ms = 0;
  std::vector<PhaseLength> phases{};  // one that repeats is summed
  std::optional<double> safepoint_ms{};
  std::optional<double> cpu_ms{};
  std::optional<std::size_t> used_before_bytes{};
  std::optional<std::size_t> used_after_bytes{};
  std::optional<std::size_t> old_after_bytes{};  // in old and humongous regions
  std::optional<std::size_t> promoted_bytes{};   // 0 for a pause that does not evacuate
  bool follows_gap = false;                      // the pause before it is missing, or was another process's
};

struct Measurement {
  /// Pauses that start outside it are left out. A log without times has none, and then all pauses count.
  std::optional<Interval> interval;
  std::size_t heap_bytes = 0;  // the most that it may grow to; 0 if unknown
  double cpu_error_ms = 0;     // by how much a pause's CPU time may be too low
};

/// A figure is empty if the facts do not give it.
struct RunStatistics {
  using ByName = std::map<std::string, PauseStatistics, std::less<>>;

  /// `facts` are in order of their starts.
  RunStatistics(std::span<const PauseFacts> facts, const Measurement& measurement);

  std::optional<Interval> measured;
  PauseStatistics pauses;
  ByName pauses_by_kind;
  ByName pauses_by_phase;
  PauseStatistics time_to_safepoint;
  std::optional<double> pause_percent;
  std::optional<double> pause_cpu_ms;
  std::optional<double> allocation_mb_per_s;
  std::optional<double> promotion_mb_per_s;
  std::vector<WindowUtilisation> mmu;
  std::optional<double> old_growth_percent;
  std::optional<std::size_t> stalled_pauses;
};

nlohmann::json statistics_json(const PauseStatistics& statistics);
/// An object with a key for each member.
nlohmann::json statistics_json(const RunStatistics& statistics);

}  // namespace g1
