#include "bench/mark_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <mutex>
#include <nlohmann/json.hpp>
#include <utility>

#include "bench/console.h"
#include "bench/mark/heap_source.h"
#include "bench/mark/race_result.h"
#include "bench/mark/shapes.h"
#include "bench/progress_line.h"
#include "bench/report.h"
#include "concurrent/topology.h"
#include "g1/machine_use.h"
#include "g1/options/option_table.h"
#include "g1/options/options_json.h"
#include "regions/errors.h"

namespace g1 {
namespace {

constexpr std::uint64_t default_repeats = 9;  // the fewest whose 95% interval leaves out the two extremes
constexpr std::uint64_t most_repeats = 10'000;
constexpr std::size_t least_assumed_cache_bytes = 16 * mb;

/// What the command is doing, for a terminal.
class RaceStage {
 public:
  void set(std::string text) {
    const std::scoped_lock lock{mutex_};
    text_ = std::move(text);
  }

 private:
  std::mutex mutex_;
  std::string text_;
  ProgressLine line_{[this] {
    const std::scoped_lock lock{mutex_};
    return text_;
  }};
};

std::vector<std::string_view> comma_separated(std::string_view list) {
  std::vector<std::string_view> items;
  for (std::size_t start = 0; start <= list.size(); start += items.back().size() + 1) {
    items.push_back(list.substr(start, list.find(',', start) - start));
  }
  return items;
}

/// Among several markers, an option goes to those that declare it.
std::vector<MarkerChoice> racing_markers(const HeapRequest& request) {
  std::vector<MarkerEntry> markers;
  if (request.marker == "all") {
    markers.assign(marker_catalog().begin(), marker_catalog().end());
  } else {
    for (const std::string_view name : comma_separated(request.marker)) markers.push_back(find_marker(name));
  }
  if (markers.size() == 1) return {choose_marker(markers.front(), request.marker_options, request.termination)};

  for (const std::string& option : request.marker_options) {
    if (std::ranges::none_of(markers, [&](const MarkerEntry& marker) { return applies_to(marker, option); })) {
      throw BadInput{fmt::format("none of the markers has the option '{}'; `g1lab list` shows theirs", option)};
    }
  }
  std::vector<MarkerChoice> choices;
  for (const MarkerEntry& marker : markers) {
    std::vector<std::string> own = request.marker_options;
    std::erase_if(own, [&](const std::string& option) { return !applies_to(marker, option); });
    choices.push_back(choose_marker(marker, own, request.termination));
  }
  return choices;
}

std::vector<unsigned> racing_worker_counts(const MarkRequest& request, const Settings& settings) {
  if (!request.workers) return {thread_counts(settings).marking};
  std::vector<unsigned> counts;
  for (const std::string_view text : comma_separated(*request.workers)) {
    unsigned count = 0;
    const auto [rest, error] = std::from_chars(text.begin(), text.end(), count);
    if (error != std::errc{} || rest != text.end() || count < 1 || count > gc_thread_limit) {
      throw BadInput{fmt::format("--workers needs numbers from 1 to {} with commas between them, not '{}'",
                                 gc_thread_limit, *request.workers)};
    }
    counts.push_back(count);
  }
  return counts;
}

std::vector<Entrant> entrants_of(const MarkRequest& request, const Settings& settings) {
  const std::vector<unsigned> counts = racing_worker_counts(request, settings);
  std::vector<Entrant> entrants;
  for (const MarkerChoice& choice : racing_markers(request.heap)) {
    for (const unsigned workers : counts) entrants.push_back({choice, workers});
  }
  if (const unsigned most = std::ranges::max(counts); most > available_cpus()) {
    tell(fmt::format("{} workers share {} CPU(s), so their times say nothing of scaling", most, available_cpus()));
  }
  return entrants;
}

/// A workload's own collections use the default marker, so that all who race get the same heap.
Options race_options(HeapRequest request) {
  request.marker = HeapRequest{}.marker;
  request.marker_options.clear();
  request.jvm_arguments.insert(request.jvm_arguments.begin(), "-XX:+UseTransparentHugePages");
  Options options = resolve(request);
  Settings& settings = options.settings;
  if (!settings.logs.empty()) tell("mark writes no GC log, so -Xlog has no effect");
  settings.logs.clear();
  if (settings.use_numa || settings.use_numa_interleaving) tell("a frozen heap is not placed on NUMA nodes");
  return options;
}

HeapLayout least_frozen_layout(const Options& options) {
  HeapLayout layout = layout_for(Topology::machine(), options.settings);
  layout.max_bytes = 0;
  if (options.flag("G1HeapRegionSize").argument.empty()) layout.region_bytes = min_region_bytes;
  return layout;
}

void check_mark_request(const MarkRequest& request, std::uint64_t repeats) {
  if (request.layout != "ordered" && request.layout != "shuffled") {
    throw BadInput{fmt::format("unknown layout '{}'; choose from ordered, shuffled", request.layout)};
  }
  if (repeats < 1 || repeats > most_repeats) {
    throw BadInput{fmt::format("--repeats is {}, but must be from 1 to {}", repeats, most_repeats)};
  }
  if (std::error_code absent; request.json && std::filesystem::equivalent(*request.json, request.source, absent)) {
    throw BadInput{"--json would overwrite " + request.source};
  }
}

RaceResult run_race(const MarkRequest& request, const Options& options, std::vector<Entrant> entrants,
                    std::uint64_t repeats) {
  const std::size_t cache_bytes = last_level_cache_bytes();
  const HeapSource source{request.source, request.size, request.ops, request.seed.value_or(1)};
  RaceStage stage;
  stage.set("building the heap");
  auto [graph, dangling] = make_graph(source, options.settings, std::max(cache_bytes, least_assumed_cache_bytes));
  if (request.layout == "shuffled") graph = shuffled(graph, source.seed);
  ReferenceTrace trace = reference_trace(graph, options.settings.object_alignment_in_bytes);
  if (trace.objects == 0)
    throw BadInput{"no root of " + request.source + " reaches an object: there is nothing to mark"};
  FrozenHeap heap{graph, least_frozen_layout(options)};
  const ExpectedMarks expected{heap, graph, trace};
  const std::size_t objects = std::exchange(graph, {}).objects.size();

  race(entrants, repeats, heap, expected, options.settings, [&](const Entrant& entrant, std::size_t round) {
    stage.set(fmt::format("{}: {} with {} worker(s)",
                          round == 0 ? "warm-up" : fmt::format("round {} of {}", round, repeats),
                          entrant.choice.marker.name, entrant.workers));
  });
  return {.heap = request.source,
          .layout = request.layout,
          .seed = source.seed,
          .objects = objects,
          .dangling_references = dangling,
          .regions = heap.memory().regions.max_count(),
          .region_bytes = heap.memory().geometry.region_bytes(),
          .cache_bytes = cache_bytes,
          .trace = std::move(trace),
          .entrants = std::move(entrants)};
}

}  // namespace

void mark_command(const MarkRequest& request) {
  const std::uint64_t repeats = request.repeats.value_or(default_repeats);
  check_mark_request(request, repeats);
  const Options options = race_options(request.heap);
  std::vector<Entrant> entrants = entrants_of(request, options.settings);
  if (request.dry_run) return;
  const Report report{request.json};
  nlohmann::json json = race_json(run_race(request, options, std::move(entrants), repeats));
  json["flags"] = flags_json(options);
  report.deliver(race_table(json), json);
}

}  // namespace g1
