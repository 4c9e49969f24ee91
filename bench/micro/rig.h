// What the microbenchmarks share.
#pragma once

#include <benchmark/benchmark.h>

#include <string>

#include "g1/g1.h"
#include "g1/telemetry/recorder.h"
#include "workloads/tree.h"

namespace g1::micro {

using benchmark::State;
using yardstick::Tree;

/// Reports the rates of a benchmark whose iterations each handle this much.
inline void report_rates(State& state, std::size_t items, std::size_t bytes = 0) {
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(items));
  if (bytes > 0) state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(bytes));
}

inline void report_ms(State& state, double ms) { state.SetIterationTime(ms / 1000); }

/// For a benchmark that takes its times from the collector's events, and so leaves out what it does between them.
inline void timed_by_events(benchmark::internal::Benchmark* registered) {
  registered->UseManualTime()->Unit(benchmark::kMillisecond);
}

/// A pre-touched heap and its mutator. Unless `flags` say otherwise, it has one worker and does nothing concurrently.
class Rig {
 public:
  explicit Rig(const std::string& flags = "");

  /// Runs a young pause and returns its event.
  const PauseEvent& young_pause();
  /// Runs a marking cycle and returns the length of its tracing.
  double marking_ms();

  /// Runs `body` in a cycle that has traced everything and waits before Remark.
  void while_marking(const std::function<void()>& body);

 private:
  Recorder recorder_;
  Heap heap_;

 public:
  Mutator m{heap_};
};

/// The ways to link `shape_objects` small objects. All of them are reachable from the result, and young.
using MakeShape = Ref<Object> (*)(Mutator&);
Ref<Object> trees(Mutator& m);
Ref<Object> graph(Mutator& m);

inline constexpr int tree_depth = 12;
inline constexpr std::size_t tree_count = 250;
inline constexpr std::size_t shape_objects = tree_count * ((2U << tree_depth) - 1);
inline constexpr std::size_t shape_bytes = shape_objects * sizeof(Tree);

/// Flags under which a shape fits in eden and in the survivor space, and none of its parts is humongous.
inline constexpr const char* room_for_a_shape =
    "-Xms384m -Xmx384m -Xmn256m -XX:SurvivorRatio=2 -XX:G1HeapRegionSize=16m";

}  // namespace g1::micro
