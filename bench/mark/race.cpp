#include "bench/mark/race.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "concurrent/topology.h"
#include "g1/variants.h"
#include "regions/errors.h"

namespace g1 {
namespace {

Lap lap_of(const Marking& marking, double wall_ms) {
  Lap lap;
  lap.wall_ms = wall_ms;
  lap.overflows = static_cast<double>(marking.overflows());
  const std::vector<MarkWorkerStats> workers = marking.worker_stats();
  const std::size_t most_bytes = std::ranges::max(workers, {}, &MarkWorkerStats::marked_bytes).marked_bytes;
  for (const MarkWorkerStats& worker : workers) {
    lap.cpu_ms += worker.cpu_ms;
    lap.idle_ms += worker.idle_ms;
    lap.steals += static_cast<double>(worker.queues.steals);
    lap.peak_queue_bytes += static_cast<double>(worker.queues.peak_bytes);
    lap.balance += static_cast<double>(worker.marked_bytes) / static_cast<double>(most_bytes * workers.size());
    lap.joined_workers += worker.cpu_ms > 0 || worker.marked_bytes > 0 ? 1 : 0;
  }
  for (const MarkerFigure& figure : marking.marker().figures()) lap.figures[figure.name] = figure.value;
  return lap;
}

Lap run_lap(Entrant& entrant, FrozenHeap& heap, const ExpectedMarks& expected, const Settings& settings, Gang& gang) {
  MarkerLimits limits = marker_limits(settings, settings.mark_stack_size, entrant.workers);
  limits.workers = entrant.workers;
  heap.clear_marks();
  BufferQueue grey;
  grey.push(heap.roots());

  Stopwatch stopwatch;
  Marking marking{heap.memory(), heap.snapshot(), grey, entrant.choice, limits};
  marking.finish(gang, entrant.workers);
  const double wall_ms = stopwatch.lap();

  try {
    entrant.marked = expected.verify(marking);
  } catch (const VerifyFailed& fault) {
    throw VerifyFailed{fmt::format("the marker {} with {} worker(s) is wrong: {}", entrant.choice.marker.name,
                                   entrant.workers, fault.what())};
  }
  return lap_of(marking, wall_ms);
}

}  // namespace

void race(std::vector<Entrant>& entrants, std::size_t repeats, FrozenHeap& heap, const ExpectedMarks& expected,
          const Settings& settings, const std::function<void(const Entrant&, std::size_t)>& before_lap) {
  const unsigned workers = std::ranges::max(entrants, {}, &Entrant::workers).workers;
  const Topology& topology = Topology::machine();
  Gang gang{topology, workers, place(topology, settings.bind, {.pause = workers}).pause};
  std::packaged_task<void()> rounds{[&] {
    for (std::size_t round = 0; round <= repeats; ++round) {
      // Each round starts one further on, so that nobody always has the same place in it.
      for (std::size_t turn = 0; turn < entrants.size(); ++turn) {
        Entrant& entrant = entrants[(round + turn) % entrants.size()];
        before_lap(entrant, round);
        Lap lap = run_lap(entrant, heap, expected, settings, gang);
        if (round > 0) entrant.laps.push_back(std::move(lap));
      }
    }
  }};
  // On the gang's own first worker, so that a marking with one worker is bound too.
  gang.launch(std::ref(rounds));
  gang.wait();
  rounds.get_future().get();
}

}  // namespace g1
