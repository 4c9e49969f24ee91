#include "g1/telemetry/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "g1/telemetry/names.h"

namespace g1 {
namespace {

/// Each becomes a process, so that its tracks stay together.
enum class TrackGroup : std::uint8_t { heap = 1, pause_workers, marking_workers, mutators };

struct Track {
  TrackGroup group;
  std::size_t number;
  std::string_view name;

  [[nodiscard]] bool is_numbered() const { return group != TrackGroup::heap; }
  /// Viewers take a thread's id to be unique in the whole trace.
  [[nodiscard]] std::size_t id() const { return (std::size_t{100'000} * raw(group)) + number; }
};

constexpr Track pause_track{TrackGroup::heap, 0, "Pauses"};
constexpr Track cycle_track{TrackGroup::heap, 1, "Concurrent cycle"};
constexpr Track refinement_track{TrackGroup::heap, 2, "Refinement"};
constexpr Track measured_track{TrackGroup::heap, 3, "Statistics"};
constexpr Track pause_worker_track(std::size_t worker) { return {TrackGroup::pause_workers, worker, "Pause worker"}; }

// Slices on a track must nest, so both ends are rounded, and the length is their exact difference.
std::int64_t in_nanoseconds(double ms) { return std::llround(ms * 1e6); }
std::string microseconds_text(std::int64_t ns) { return fmt::format("{}.{:03}", ns / 1000, ns % 1000); }

/// All names are the program's own, and need no escapes.
class TraceWriter {
 public:
  explicit TraceWriter(OutputFile& out) : out_{out} {
    out_.write(R"({"displayTimeUnit":"ms","traceEvents":[)");
    for (unsigned group = 0; const char* name : {"Heap", "Pause workers", "Marking workers", "Mutators"}) {
      event(fmt::format(R"("ph":"M","name":"process_name","pid":{},"args":{{"name":"{}"}})", ++group, name));
    }
  }

  /// `args` are the members of a JSON object.
  void slice(const Track& track, std::string_view name, Interval time, std::string_view args = {}) {
    if (named_.insert(track.id()).second) {
      event(fmt::format(R"("ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":"{}{}"}})", raw(track.group),
                        track.id(), track.name, track.is_numbered() ? fmt::format(" {}", track.number) : ""));
    }
    const std::int64_t start = in_nanoseconds(time.start_ms);
    event(fmt::format(R"("ph":"X","name":"{}","pid":{},"tid":{},"ts":{},"dur":{},"args":{{{}}})", name,
                      raw(track.group), track.id(), microseconds_text(start),
                      microseconds_text(in_nanoseconds(time.end_ms) - start), args));
  }

  void occupancy(double time_ms, const Occupancy& heap) {
    const auto counter = [&](std::string_view name, std::string_view args) {
      event(fmt::format(R"("ph":"C","name":"{}","pid":{},"ts":{},"args":{{{}}})", name, raw(TrackGroup::heap),
                        microseconds_text(in_nanoseconds(time_ms)), args));
    };
    counter("Regions", fmt::format(R"("eden":{},"survivor":{},"old":{},"humongous":{})", heap.eden, heap.survivor,
                                   heap.old, heap.humongous));
    counter("Bytes", fmt::format(R"("used":{},"committed":{})", heap.used_bytes, heap.committed_bytes()));
  }

  void end() { out_.write("\n]}\n"); }

 private:
  void event(std::string_view members) {
    out_.write(std::exchange(opening_, ",\n{"));
    out_.write(members);
    out_.write("}");
  }

  OutputFile& out_;
  std::string_view opening_ = "\n{";
  std::set<std::size_t> named_;
};

Interval stop_of(const PauseEvent& pause) { return {pause.sample.start_ms, pause.sample.end_ms() + pause.verify_ms}; }

void trace_pause(TraceWriter& trace, const PauseEvent& pause, Instant origin) {
  const Interval stop = stop_of(pause);
  if (pause.safepoint_ms > 0) {
    trace.slice(pause_track, "Time to safepoint", {stop.start_ms - pause.safepoint_ms, stop.start_ms});
  }
  trace.slice(pause_track, name_of(pause.sample.kind).title, stop,
              fmt::format(R"("gc_id":{},"cause":"{}","cpu_ms":{:.3f},"verify_ms":{:.3f})", pause.gc_id,
                          name_of(pause.cause).key, pause.user_ms + pause.system_ms, pause.verify_ms));
  // A phase that recurs is one slice, which pushes the later ones back.
  for (double free_from_ms = stop.start_ms; const PhaseTime& phase : pause.phases) {
    const double start_ms = std::min(std::max(phase.start_ms, free_from_ms), stop.end_ms);
    free_from_ms = std::min(start_ms + phase.length_ms, stop.end_ms);
    trace.slice(pause_track, name_of(phase.phase).key, {start_ms, free_from_ms});
  }
  for (std::size_t index = 0; const WorkerStats& worker : pause.worker_stats) {
    trace.slice(
        pause_worker_track(index++), "Evacuate", {ms_between(origin, worker.start), ms_between(origin, worker.end)},
        fmt::format(R"("roots_ms":{:.6f},"cards_ms":{:.6f},"copy_ms":{:.6f},"idle_ms":{:.6f},"copied_bytes":{})",
                    worker.roots_ms, worker.cards_ms, worker.copy_ms, worker.idle_ms, worker.copied_bytes));
  }
  trace.occupancy(stop.start_ms, pause.sample.before);
  trace.occupancy(stop.end_ms, pause.sample.after);
}

void trace_marking(TraceWriter& trace, const MarkingEnded& marking, Instant origin) {
  for (std::size_t index = 0; index < marking.workers.size(); ++index) {
    for (const MarkShift& shift : marking.workers[index].shifts) {
      trace.slice(
          shift.in_pause ? pause_worker_track(index) : Track{TrackGroup::marking_workers, index, "Marking worker"},
          "Mark", {ms_between(origin, shift.start), ms_between(origin, shift.end)},
          fmt::format(R"("gc_id":{})", marking.gc_id));
    }
  }
}

void trace_mutators(TraceWriter& trace, const Recorder& recorder) {
  // Every pause stops them all. With thousands of threads, saying so for each would swamp the trace.
  constexpr std::size_t most_with_pauses = 16;
  std::vector<MutatorEnded> mutators{recorder.mutators().begin(), recorder.mutators().end()};
  std::ranges::sort(mutators, {}, &MutatorEnded::start_ms);
  for (std::size_t index = 0; index < mutators.size(); ++index) {
    const Track track{TrackGroup::mutators, index, "Mutator"};
    const Interval life{mutators[index].start_ms, mutators[index].end_ms};
    trace.slice(track, "Attached", life);
    if (index >= most_with_pauses) continue;
    for (const PauseEvent& pause : recorder.pauses()) {
      const Interval stop = stop_of(pause);
      if (stop.start_ms >= life.start_ms && stop.end_ms <= life.end_ms) trace.slice(track, "Stopped", stop);
    }
  }
}

}  // namespace

void write_trace(OutputFile& out, const Recorder& recorder, Instant origin) {
  TraceWriter trace{out};
  const Summary& summary = recorder.summary();
  trace.slice(measured_track, "Measured", summary.measured());
  trace.occupancy(summary.started.time_ms, summary.started.occupancy);
  for (const PauseEvent& pause : recorder.pauses()) trace_pause(trace, pause, origin);
  trace.occupancy(summary.ended.time_ms, summary.ended.occupancy);
  for (const CyclePhaseEnded& phase : recorder.cycle_phases()) {
    trace.slice(cycle_track, name_of(phase.phase).title, {phase.start_ms, phase.start_ms + phase.length_ms},
                fmt::format(R"("gc_id":{},"aborted":{})", phase.gc_id, phase.aborted));
  }
  for (const MarkingEnded& marking : recorder.markings()) trace_marking(trace, marking, origin);
  for (const RefinementEnded& sweep : recorder.sweeps()) {
    trace.slice(refinement_track, "Sweep", {sweep.start_ms, sweep.start_ms + sweep.length_ms},
                fmt::format(R"("refined_cards":{},"interrupted":{})", sweep.refined_cards, sweep.interrupted));
  }
  trace_mutators(trace, recorder);
  trace.end();
}

}  // namespace g1
