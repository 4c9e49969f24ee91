#include "bench/pause_table.h"

#include <fmt/core.h>

#include <string_view>

#include "g1/telemetry/names.h"

namespace g1 {
namespace {

std::string total_cells(std::string_view title, std::size_t count, double total_ms) {
  return fmt::format("{:<25}{:>7} {:>11.3f}", title, count, total_ms);
}

std::string row(std::string_view title, const PauseStatistics& pauses) {
  return fmt::format("{} {:>9.3f} {:>9.3f} {:>9.3f}\n", total_cells(title, pauses.count, pauses.total_ms),
                     pauses.p50_ms, pauses.p99_ms, pauses.max_ms);
}

}  // namespace

std::string pause_table(const Summary& summary) {
  if (summary.pause_ms.empty()) return "No pauses: eden never filled. Raise --ops, or lower -Xmn.\n";
  std::string table =
      fmt::format("{:<25}{:>7} {:>11} {:>9} {:>9} {:>9}\n", "Pause", "count", "total ms", "p50 ms", "p99 ms", "max ms");
  for (const auto& [kind, lengths] : summary.pause_ms) table += row(name_of(kind).title, pause_statistics(lengths));
  table += row("All pauses", summary.pauses()) + row("Time to safepoint", pause_statistics(summary.safepoint_ms));
  if (summary.stalls.count > 0)
    table += total_cells("Mutator refinement", summary.stalls.count, summary.stalls.total_ms) + '\n';
  return table;
}

}  // namespace g1
