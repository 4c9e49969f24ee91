#include "bench/pause_table.h"

#include <fmt/format.h>

#include <string_view>
#include <vector>

#include "g1/telemetry/names.h"

namespace g1 {
namespace {

std::string total_cells(std::string_view title, std::size_t count, double total_ms) {
  return fmt::format("{:<25}{:>7} {:>11.3f}", title, count, total_ms);
}

std::string row(std::string_view title, const PauseStatistics& pauses) {
  return fmt::format("{} {:>9.3f} {:>9.3f} {:>9.3f} {:>9.3f} {:>9.3f}\n",
                     total_cells(title, pauses.count, pauses.total_ms), pauses.p50_ms, pauses.p90_ms, pauses.p99_ms,
                     pauses.p999_ms, pauses.max_ms);
}

std::string heading_row(std::string_view title) {
  return fmt::format("{:<25}{:>7} {:>11} {:>9} {:>9} {:>9} {:>9} {:>9}\n", title, "count", "total ms", "p50 ms",
                     "p90 ms", "p99 ms", "p99.9 ms", "max ms");
}

/// Those of `Named` up to `last` come first, in its order; other collectors have other names.
template <class Named>
std::string rows(RunStatistics::ByName by_name, Named last, std::string_view EventName::* label) {
  std::string text;
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    const EventName name = name_of(static_cast<Named>(i));
    if (const auto entry = by_name.extract(std::string(name.key))) text += row(name.*label, entry.mapped());
  }
  for (const auto& [key, statistics] : by_name) text += row(key, statistics);
  return text;
}

std::string utilisation_line(const std::vector<WindowUtilisation>& curve) {
  std::vector<std::string> points;
  for (const auto& [window_ms, utilisation] : curve) {
    if (window_ms == 10 || window_ms == 100 || window_ms == 1000 || window_ms == 10000) {
      points.push_back(fmt::format("{:.1f}% of {} ms", 100 * utilisation, window_ms));
    }
  }
  return points.empty() ? "" : fmt::format("Minimum mutator utilisation: {}\n", fmt::join(points, ", "));
}

std::string rates_line(const RunStatistics& statistics) {
  std::vector<std::string> parts;
  if (const auto& interval = statistics.measured) {
    parts.push_back(
        fmt::format("Measured from {:.3f} s to {:.3f} s", interval->start_ms / 1000, interval->end_ms / 1000));
  }
  if (const auto& percent = statistics.pause_percent) parts.push_back(fmt::format("{:.2f}% in pauses", *percent));
  if (const auto& rate = statistics.allocation_mb_per_s) parts.push_back(fmt::format("{:.1f} MB/s allocated", *rate));
  if (const auto& rate = statistics.promotion_mb_per_s) parts.push_back(fmt::format("{:.1f} MB/s promoted", *rate));
  return parts.empty() ? "" : fmt::format("{}\n", fmt::join(parts, ", "));
}

std::string cpu_line(const RunStatistics& statistics) {
  if (!statistics.pause_cpu_ms) return "";
  std::string line = fmt::format("CPU time in pauses: {:.1f} ms", *statistics.pause_cpu_ms);
  if (const std::size_t stalled = statistics.stalled_pauses.value_or(0); stalled > 0) {
    line += fmt::format("; {} of them lasted over twice their CPU time", stalled);
  }
  return line + '\n';
}

}  // namespace

std::string pause_table(const RunStatistics& statistics, const RefinementStalls& stalls) {
  if (statistics.pauses.count == 0) return "No pauses in the measured interval.\n";
  std::string table = heading_row("Pause") + rows(statistics.pauses_by_kind, PauseKind::full, &EventName::title) +
                      row("All pauses", statistics.pauses);
  if (statistics.time_to_safepoint.count > 0) table += row("Time to safepoint", statistics.time_to_safepoint);
  if (stalls.count > 0) table += total_cells("Mutator refinement", stalls.count, stalls.total_ms) + '\n';
  if (!statistics.pauses_by_phase.empty()) {
    table += '\n' + heading_row("Phase") + rows(statistics.pauses_by_phase, Phase::reset_metadata, &EventName::key);
  }
  const std::string lines = rates_line(statistics) + cpu_line(statistics) + utilisation_line(statistics.mmu);
  return lines.empty() ? table : table + '\n' + lines;
}

}  // namespace g1
