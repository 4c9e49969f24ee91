#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "g1/telemetry/json_parts.h"
#include "g1/telemetry/names.h"

namespace g1 {
namespace {

using nlohmann::json;

json json_of(const MutatorRun& run) {
  return {{"time_ms", rounded(run.ms)},
          {"allocated_bytes", run.allocated_bytes},
          {"mb_per_second", rounded(run.mb_per_second())}};
}

json json_of(const MarkingCosts& costs, const MutatorThroughput& mutators) {
  return {{"wall_ms", rounded(costs.wall_ms)},
          {"cpu_ms", rounded(costs.cpu_ms)},
          {"longest_yield_ms", rounded(costs.longest_yield_ms)},
          {"marked_bytes", costs.marked_bytes},
          {"floating_bytes", costs.floating_bytes ? json(*costs.floating_bytes) : json()},
          {"barrier", {{"logged", costs.barrier.logged}, {"handed_over", costs.barrier.handed_over}}},
          {"remark",
           {{"time_ms", rounded(costs.remark.ms)},
            {"rescanned_references", costs.remark.rescanned_references},
            {"rescanned_bytes", costs.remark.rescanned_bytes},
            {"marked_bytes", costs.remark.marked_bytes}}},
          {"mutators",
           {{"in_marking", json_of(mutators.in_marking)}, {"outside_marking", json_of(mutators.outside_marking)}}}};
}

json json_of(const MarkWorkerStats& worker) {
  return {{"marked_bytes", worker.marked_bytes}, {"cpu_ms", rounded(worker.cpu_ms)},
          {"idle_ms", rounded(worker.idle_ms)},  {"longest_yield_ms", rounded(worker.longest_yield_ms)},
          {"steals", worker.queues.steals},      {"peak_queue_bytes", worker.queues.peak_bytes}};
}

}  // namespace

json marking_json(const MarkingEnded& marking) {
  json record = json_of(marking.costs, marking.mutators);
  record["gc_id"] = marking.gc_id;
  json& workers = record["workers"] = json::array();
  for (const MarkWorkerStats& worker : marking.workers) workers.push_back(json_of(worker));
  json& figures = record["figures"] = json::object();
  for (const MarkerFigure& figure : marking.figures) figures[figure.name] = figure.value;
  return record;
}

json marking_totals_json(const Summary& summary) {
  json totals = json_of(summary.marking, summary.mutators);
  totals["count"] = summary.markings;
  return totals;
}

json counts_json(const Counts& counts) {
  json object = json::object();
  for (const auto& [name, count] : counts) object[std::string{name}] = std::llround(count);
  return object;
}

json phase_counts_json(const PhaseCounts& counts) {
  return {{"process", counts_json(counts.process)}, {"leader", counts_json(counts.leader)}};
}

json counter_totals_json(const Summary& summary) {
  json totals{{"missing", json::object()}, {"pauses", json::object()}, {"phases", json::object()}};
  for (const auto& [name, reason] : summary.started.missing_counters) totals["missing"][std::string{name}] = reason;
  for (const auto& [kind, counts] : summary.pause_counts) {
    totals["pauses"][std::string{name_of(kind).key}] = counts_json(counts);
  }
  for (const auto& [phase, counts] : summary.phase_counts) {
    totals["phases"][std::string{name_of(phase).key}] = phase_counts_json(counts);
  }
  return totals;
}

}  // namespace g1
