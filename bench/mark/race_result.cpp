#include "bench/mark/race_result.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bench/mark/median.h"

namespace g1 {
namespace {

constexpr int race_schema = 1;
constexpr std::size_t widest_model = 256;
constexpr std::string_view figure_prefix = "figure_";

std::vector<double> samples_of(const Entrant& entrant, double Lap::* figure) {
  std::vector<double> samples;
  samples.reserve(entrant.laps.size());
  for (const Lap& lap : entrant.laps) samples.push_back(lap.*figure);
  return samples;
}

nlohmann::json entrant_json(const Entrant& entrant, const ReferenceTrace& trace) {
  const auto median = [&](double Lap::* figure) { return estimate_median(samples_of(entrant, figure)).median; };
  const MedianEstimate wall = estimate_median(samples_of(entrant, &Lap::wall_ms));
  const auto per_second = [&](std::size_t count) { return static_cast<double>(count) * 1000 / wall.median; };
  nlohmann::json json{{"marker", entrant.choice.marker.name},
                      {"termination", entrant.choice.termination.name},
                      {"workers", entrant.workers},
                      {"marked", entrant.marked},
                      {"median_ms", wall.median},
                      {"ci_low_ms", wall.low},
                      {"ci_high_ms", wall.high},
                      {"confidence", wall.confidence},
                      {"samples_ms", samples_of(entrant, &Lap::wall_ms)},
                      {"objects_per_second", per_second(entrant.marked)},
                      {"edges_per_second", per_second(trace.edges)},
                      {"cpu_ms", median(&Lap::cpu_ms)},
                      {"idle_ms", median(&Lap::idle_ms)},
                      {"steals", median(&Lap::steals)},
                      {"overflows", median(&Lap::overflows)},
                      {"peak_queue_bytes", median(&Lap::peak_queue_bytes)},
                      {"balance", median(&Lap::balance)},
                      {"joined_workers", median(&Lap::joined_workers)}};
  for (const auto& [name, value] : entrant.choice.options) json["option_" + name] = value;
  std::map<std::string, std::vector<double>> figures;
  for (const Lap& lap : entrant.laps) {
    for (const auto& [name, value] : lap.figures) figures[name].push_back(value);
  }
  for (const auto& [name, samples] : figures) json[std::string{figure_prefix} + name] = estimate_median(samples).median;
  return json;
}

double number_at(const nlohmann::json& json, const char* key) { return json.at(key).get<double>(); }

std::string heap_summary(const nlohmann::json& json) {
  const auto count = [&](const char* key) { return json.at(key).get<std::size_t>(); };
  std::string text =
      fmt::format("{}, {}: {} objects in {} regions of {} MB\n", json.at("heap").get<std::string>(),
                  json.at("layout").get<std::string>(), count("objects"), count("regions"), count("region_bytes") / mb);
  text += fmt::format("reachable: {} objects, {} edges, {:.1f} MB{}\n", count("reachable"), count("edges"),
                      number_at(json, "live_bytes") / mb,
                      count("live_bytes") <= count("last_level_cache_bytes") ? ", which fit in the cache" : "");
  if (count("dangling_references") > 0) {
    text += fmt::format("{} references to objects that the dump lacks are null\n", count("dangling_references"));
  }
  return text;
}

std::string entrant_row(const nlohmann::json& result) {
  const auto at = [&](const char* key) { return number_at(result, key); };
  std::string row =
      fmt::format("{:<12} {:>7.0f} {:>9.2f} {:>17} {:>7.1f} {:>8.1f} {:>8.0f} {:>8.2f} {:>9.1f} {:>6.0f}% {:>9.0f}",
                  result.at("marker").get<std::string>(), at("workers"), at("median_ms"),
                  fmt::format("{:.2f}-{:.2f}", at("ci_low_ms"), at("ci_high_ms")), at("objects_per_second") / 1e6,
                  at("edges_per_second") / 1e6, at("steals"), at("idle_ms"), at("peak_queue_bytes") / kb,
                  100 * at("balance"), at("overflows"));
  if (at("joined_workers") < at("workers")) row += fmt::format("  joined={:g}", at("joined_workers"));
  for (const auto& [key, value] : result.items()) {
    if (!key.starts_with(figure_prefix)) continue;
    row += fmt::format("  {}={:.4g}", key.substr(figure_prefix.size()), value.get<double>());
  }
  return row + '\n';
}

std::string model_rows(const nlohmann::json& model) {
  std::string workers = "workers";
  std::string busy = "busy   ";
  for (const nlohmann::json& point : model) {
    workers += fmt::format(" {:>6.0f}", number_at(point, "workers"));
    busy += fmt::format(" {:>5.1f}%", 100 * number_at(point, "utilisation"));
  }
  return "Idealised trace utilisation: a model of what the heap's shape allows, not a measurement\n" + workers + '\n' +
         busy + '\n';
}

}  // namespace

nlohmann::json race_json(const RaceResult& result) {
  nlohmann::json json{{"schema", race_schema},
                      {"heap", result.heap},
                      {"layout", result.layout},
                      {"seed", result.seed},
                      {"repeats", result.entrants.front().laps.size()},
                      {"objects", result.objects},
                      {"reachable", result.trace.objects},
                      {"edges", result.trace.edges},
                      {"live_bytes", result.trace.bytes},
                      {"dangling_references", result.dangling_references},
                      {"regions", result.regions},
                      {"region_bytes", result.region_bytes},
                      {"last_level_cache_bytes", result.cache_bytes}};
  for (const Entrant& entrant : result.entrants) json["results"].push_back(entrant_json(entrant, result.trace));
  for (std::size_t workers = 1; workers <= widest_model; workers *= 2) {
    json["utilisation_model"].push_back(
        {{"workers", workers}, {"utilisation", trace_utilisation(result.trace, workers)}});
  }
  return json;
}

std::string race_table(const nlohmann::json& json) {
  const nlohmann::json& results = json.at("results");
  std::string table = heap_summary(json);
  table +=
      "\nmarker       workers median ms       interval ms  Mobj/s Medges/s   steals  idle ms  queue KB balance "
      "overflows\n";
  for (const nlohmann::json& result : results) table += entrant_row(result);
  table += fmt::format(
      "Medians of {} marking(s), each checked against a reference trace. Intervals: {:.1f}% confidence, sign test.\n\n",
      json.at("repeats").get<std::size_t>(), 100 * number_at(results.front(), "confidence"));
  return table + model_rows(json.at("utilisation_model"));
}

}  // namespace g1
