#include "bench/marking_table.h"

#include <fmt/format.h>

#include <map>
#include <string_view>
#include <vector>

#include "g1/telemetry/names.h"

namespace g1 {
namespace {

/// The rows of `counts`, which is by kind of pause or by phase, under a heading.
template <class Key, class Value, class Select>
std::string counter_rows(std::string_view heading, const std::map<Key, Value>& counts, Select select) {
  if (counts.empty()) return {};
  std::string rows = fmt::format("\n{:<25}", heading);
  for (const auto& [name, count] : select(counts.begin()->second)) rows += fmt::format(" {:>16}", name);
  for (const auto& [key, value] : counts) {
    rows += fmt::format("\n{:<25}", name_of(key).key);
    for (const auto& [name, count] : select(value)) rows += fmt::format(" {:>16.0f}", count);
  }
  return rows + '\n';
}

}  // namespace

std::string marking_lines(const Summary& summary) {
  if (summary.markings == 0) return {};
  const MarkingCosts& costs = summary.marking;
  const std::string floating =
      costs.floating_bytes ? fmt::format(" ({:.1f} MB floating)", in_mb(*costs.floating_bytes)) : "";
  return fmt::format(
      "\nMarking:  {:.1f} ms wall, {:.1f} ms CPU, {:.1f} MB marked{}, longest yield {:.3f} ms\n"
      "Remark:   {:.3f} ms of marking, {} references rescanned, {:.1f} MB marked\n"
      "Mutators: {} barrier entries, {} handed over; allocated {:.0f} MB/s in marking, {:.0f} MB/s outside it\n",
      costs.wall_ms, costs.cpu_ms, in_mb(costs.marked_bytes), floating, costs.longest_yield_ms, costs.remark.ms,
      costs.remark.rescanned_references, in_mb(costs.remark.marked_bytes), costs.barrier.logged,
      costs.barrier.handed_over, summary.mutators.in_marking.mb_per_second(),
      summary.mutators.outside_marking.mb_per_second());
}

std::string counter_table(const Summary& summary) {
  std::string table =
      counter_rows("Pause, all threads", summary.pause_counts, [](const Counts& counts) { return counts; }) +
      counter_rows("Phase, all threads", summary.phase_counts, [](const PhaseCounts& of) { return of.process; }) +
      counter_rows("Phase, marking leader", summary.phase_counts, [](const PhaseCounts& of) { return of.leader; });
  std::map<std::string_view, std::vector<std::string_view>> by_reason;
  for (const auto& [name, reason] : summary.started.missing_counters) by_reason[reason].push_back(name);
  if (!by_reason.empty()) table += '\n';
  for (const auto& [reason, names] : by_reason) {
    table += fmt::format("Not counted: {} ({})\n", fmt::join(names, ", "), reason);
  }
  return table;
}

}  // namespace g1
