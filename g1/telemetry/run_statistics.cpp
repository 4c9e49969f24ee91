#include "g1/telemetry/run_statistics.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "g1/telemetry/json_parts.h"
#include "regions/units.h"

namespace g1 {
namespace {

using PauseSpan = std::span<const PauseFacts>;
using LengthsByName = std::map<std::string_view, std::vector<double>>;

PauseSpan starting_in(PauseSpan pauses, Interval interval) {
  const auto first = std::ranges::lower_bound(pauses, interval.start_ms, {}, &PauseFacts::start_ms);
  return {first, std::ranges::upper_bound(first, pauses.end(), interval.end_ms, {}, &PauseFacts::start_ms)};
}

RunStatistics::ByName statistics_by_name(LengthsByName lengths) {
  RunStatistics::ByName statistics;
  for (auto& entry : lengths) statistics.emplace(entry.first, pause_statistics(std::move(entry.second)));
  return statistics;
}

/// Over each stretch from one pause's end to the next one's for which `bytes_in(previous, pause)` is known.
template <class Bytes>
std::optional<double> rate_between_pauses(PauseSpan pauses, Bytes bytes_in) {
  double total_bytes = 0;
  double total_ms = 0;
  for (std::size_t i = 1; i < pauses.size(); ++i) {
    const PauseFacts& previous = pauses[i - 1];
    const PauseFacts& pause = pauses[i];
    const std::optional<double> bytes = bytes_in(previous, pause);
    if (!bytes || pause.follows_gap) continue;
    total_bytes += *bytes;
    total_ms += pause.start_ms + pause.length_ms - previous.start_ms - previous.length_ms;
  }
  if (total_ms <= 0) return std::nullopt;
  return std::max(0.0, total_bytes) / mb / (total_ms / 1000);
}

// It may be negative, because the heap counts a buffer as used before it is. The next stretch makes up for that.
std::optional<double> bytes_allocated(const PauseFacts& previous, const PauseFacts& pause) {
  if (!previous.used_after_bytes || !pause.used_before_bytes) return std::nullopt;
  return static_cast<double>(*pause.used_before_bytes) - static_cast<double>(*previous.used_after_bytes);
}

std::optional<double> bytes_promoted(const PauseFacts& /*previous*/, const PauseFacts& pause) {
  if (!pause.promoted_bytes) return std::nullopt;
  return static_cast<double>(*pause.promoted_bytes);
}

std::optional<double> lowest_old_bytes(PauseSpan pauses) {
  std::optional<double> lowest;
  for (const PauseFacts& pause : pauses) {
    if (!pause.old_after_bytes) continue;
    const auto bytes = static_cast<double>(*pause.old_after_bytes);
    lowest = std::min(bytes, lowest.value_or(bytes));
  }
  return lowest;
}

// Old occupancy is a sawtooth, so only its low points tell whether live data still grows.
std::optional<double> old_growth(PauseSpan pauses, Interval whole, std::size_t heap_bytes) {
  const double quarter_ms = whole.length_ms() / 4;
  const double last_quarter_ms = whole.end_ms - quarter_ms;
  const auto earlier = lowest_old_bytes(starting_in(pauses, {last_quarter_ms - quarter_ms, last_quarter_ms}));
  const auto later = lowest_old_bytes(starting_in(pauses, {last_quarter_ms, whole.end_ms}));
  if (!earlier || !later || heap_bytes == 0) return std::nullopt;
  return 100 * (*later - *earlier) / static_cast<double>(heap_bytes);
}

// Even one thread is busy throughout a pause, unless it waits for a CPU, a page or a file.
bool is_stalled(double length_ms, double cpu_ms) {
  constexpr double harmless_ms = 2;
  return length_ms > (2 * cpu_ms) + harmless_ms;
}

nlohmann::json figure_json(std::optional<double> figure) {
  return figure ? nlohmann::json(rounded(*figure)) : nlohmann::json();
}

nlohmann::json by_name_json(const RunStatistics::ByName& by_name) {
  nlohmann::json object = nlohmann::json::object();
  for (const auto& [name, statistics] : by_name) object[name] = statistics_json(statistics);
  return object;
}

}  // namespace

RunStatistics::RunStatistics(PauseSpan facts, const Measurement& measurement) : measured(measurement.interval) {
  const PauseSpan counted = measured ? starting_in(facts, *measured) : facts;
  std::vector<double> lengths_ms;
  std::vector<double> safepoints_ms;
  LengthsByName by_kind;
  LengthsByName by_phase;
  for (const PauseFacts& pause : counted) {
    lengths_ms.push_back(pause.length_ms);
    by_kind[pause.kind].push_back(pause.length_ms);
    for_each_phase_total(pause.phases, [&](std::string_view key, double ms) { by_phase[key].push_back(ms); });
    if (pause.safepoint_ms) safepoints_ms.push_back(*pause.safepoint_ms);
    if (pause.cpu_ms) {
      pause_cpu_ms = pause_cpu_ms.value_or(0) + *pause.cpu_ms;
      const bool stalled = is_stalled(pause.length_ms, *pause.cpu_ms + measurement.cpu_error_ms);
      stalled_pauses = stalled_pauses.value_or(0) + (stalled ? 1 : 0);
    }
  }
  pauses = pause_statistics(std::move(lengths_ms));
  time_to_safepoint = pause_statistics(std::move(safepoints_ms));
  pauses_by_kind = statistics_by_name(std::move(by_kind));
  pauses_by_phase = statistics_by_name(std::move(by_phase));
  if (!measured || measured->length_ms() <= 0) return;

  std::vector<Interval> stops;
  stops.reserve(facts.size());
  for (const PauseFacts& pause : facts) stops.push_back({pause.start_ms, pause.start_ms + pause.length_ms});
  const Utilisation utilisation(stops, *measured);
  pause_percent = 100 * utilisation.paused_ms() / measured->length_ms();
  mmu = utilisation.curve();
  allocation_mb_per_s = rate_between_pauses(counted, bytes_allocated);
  promotion_mb_per_s = rate_between_pauses(counted, bytes_promoted);
  old_growth_percent = old_growth(counted, *measured, measurement.heap_bytes);
}

nlohmann::json statistics_json(const PauseStatistics& statistics) {
  return {{"count", statistics.count},
          {"total_ms", rounded(statistics.total_ms)},
          {"p50_ms", rounded(statistics.p50_ms)},
          {"p90_ms", rounded(statistics.p90_ms)},
          {"p99_ms", rounded(statistics.p99_ms)},
          {"p999_ms", rounded(statistics.p999_ms)},
          {"max_ms", rounded(statistics.max_ms)}};
}

nlohmann::json statistics_json(const RunStatistics& statistics) {
  nlohmann::json measured;
  if (const auto& interval = statistics.measured) {
    measured = {{"start_ms", rounded(interval->start_ms)}, {"end_ms", rounded(interval->end_ms)}};
  }
  nlohmann::json mmu = nlohmann::json::array();
  for (const WindowUtilisation& point : statistics.mmu) {
    mmu.push_back({{"window_ms", point.window_ms}, {"utilisation", rounded(point.utilisation)}});
  }
  return {
      {"measured", measured},
      {"pauses", statistics_json(statistics.pauses)},
      {"pauses_by_kind", by_name_json(statistics.pauses_by_kind)},
      {"pauses_by_phase", by_name_json(statistics.pauses_by_phase)},
      {"time_to_safepoint", statistics_json(statistics.time_to_safepoint)},
      {"pause_percent", figure_json(statistics.pause_percent)},
      {"pause_cpu_ms", figure_json(statistics.pause_cpu_ms)},
      {"allocation_mb_per_s", figure_json(statistics.allocation_mb_per_s)},
      {"promotion_mb_per_s", figure_json(statistics.promotion_mb_per_s)},
      {"mmu", mmu},
      {"old_growth_percent", figure_json(statistics.old_growth_percent)},
      {"stalled_pauses", statistics.stalled_pauses ? nlohmann::json(*statistics.stalled_pauses) : nlohmann::json()}};
}

}  // namespace g1
