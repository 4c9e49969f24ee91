#include "bench/run_result.h"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "bench/marking_table.h"
#include "bench/pause_table.h"
#include "g1/options/options_json.h"
#include "g1/telemetry/json_parts.h"
#include "g1/variants.h"
#include "regions/units.h"

namespace g1 {
namespace {

const char* name_of(Outcome outcome) {
  constexpr std::array names{"ok", "out_of_memory", "verify_failed", "interrupted"};
  return names[static_cast<std::size_t>(outcome)];
}

std::string in_hex(std::uint64_t checksum) { return fmt::format("{:016x}", checksum); }

}  // namespace

std::string run_table(const RunResult& run, const Summary& summary) {
  const Occupancy& heap = summary.ended.occupancy;
  std::string text = fmt::format("{}: {}, {}\n", run.workload, name_of(run.outcome),
                                 run.checksum ? "checksum " + in_hex(*run.checksum)
                                              : fmt::format("after {} of {} ops", run.ops_done, run.parameters.ops));
  text += fmt::format("{:.2f} s wall, {:.2f} s CPU, {} MB allocated, {} of {} MB committed, {} marking cycles\n",
                      run.wall_ms / 1000, (run.user_ms + run.system_ms) / 1000, summary.ended.allocated_bytes / mb,
                      heap.committed_bytes() / mb, heap.max_bytes() / mb, summary.cycles.completed);
  if (summary.oversubscribed()) text += "Oversubscribed: there were more workers or mutators than CPUs.\n";
  return text + '\n' + pause_table(summary) + marking_lines(summary) + counter_table(summary);
}

nlohmann::json run_json(const RunResult& run, const Options& options) {
  const Parameters& parameters = run.parameters;
  const Settings& settings = options.settings;
  nlohmann::json json{{"outcome", name_of(run.outcome)},
                      {"checksum", run.checksum ? nlohmann::json(in_hex(*run.checksum)) : nlohmann::json()},
                      {"workload", run.workload},
                      {"parameters",
                       {{"size", parameters.size},
                        {"ops", parameters.ops},
                        {"threads", parameters.threads},
                        {"seed", parameters.seed},
                        {"gcs", parameters.gcs}}},
                      {"ops_done", run.ops_done},
                      {"marker", settings.marker},
                      {"marker_options", marker_choice(settings).options},
                      {"termination", settings.termination},
                      {"barrier", settings.barrier},
                      {"remsets", settings.remsets},
                      {"policy", settings.policy},
                      {"predictor", settings.predictor},
                      {"bind", to_string(settings.bind)},
                      {"stress", settings.stress},
                      {"flags", flags_json(options)},
                      {"ignored", ignored_json(options)},
                      {"wall_ms", rounded(run.wall_ms)},
                      {"cpu_ms", rounded(run.user_ms + run.system_ms)},
                      {"system_ms", rounded(run.system_ms)},
                      {"peak_resident_bytes", run.peak_resident_bytes}};
  if (settings.stress) json["stress_seed"] = settings.stress_seed;
  if (!run.error.empty()) json["error"] = run.error;
  return json;
}

}  // namespace g1
