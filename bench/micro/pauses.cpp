// Whole pauses and marking, by the collector's own clock, each beside the plain memory traffic that limits it.
#include <oneapi/tbb/global_control.h>

#include <cstring>
#include <latch>
#include <optional>

#include "bench/micro/rig.h"
#include "concurrent/gang.h"
#include "concurrent/topology.h"
#include "regions/virtual_memory.h"

namespace g1::micro {
namespace {

void empty_pause(State& state, const char* flags, std::size_t old_bytes) {
  constexpr std::size_t piece_bytes = 16 * kb;
  Rig rig{std::string{"-Xmn128m -XX:ParallelGCThreads=2 -XX:-AlwaysPreTouch "} + flags};
  Mutator& m = rig.m;
  const Root<RefArray<Object>> old{m, m.make_array<Field<Object>>(old_bytes / piece_bytes, Generation::old)};
  for (std::size_t i = 0; i < old->size(); ++i) {
    m.store(old, i, m.make_array<Field<Object>>(piece_bytes / sizeof(Slot), Generation::old));
  }
  rig.young_pause();
  while (state.KeepRunning()) {
    // As in a real program, the pause has regions to free and finds the caches cold.
    for (std::size_t filled = 0; filled < 64 * mb; filled += kb) m.make_array<std::uint8_t>(kb);
    report_ms(state, rig.young_pause().sample.length_ms);
  }
  report_rates(state, 1);
}
BENCHMARK_CAPTURE(empty_pause, 1GB, "-Xms1g -Xmx1g", 0)->Apply(timed_by_events)->Iterations(50);
BENCHMARK_CAPTURE(empty_pause, 16GB_half_old, "-Xms16g -Xmx16g", 8 * gb)->Apply(timed_by_events)->Iterations(50);

/// Plain memory, paged as the heap is.
class Buffer : public VirtualMemory {
 public:
  explicit Buffer(std::size_t bytes) : VirtualMemory{bytes, {.huge = true}} { std::memset(data(), 1, bytes); }
};

// Card scanning.

constexpr std::size_t scanned_bytes = 64 * mb;

void memory_read(State& state) {
  const Buffer buffer{scanned_bytes};
  while (state.KeepRunning()) benchmark::DoNotOptimize(std::memchr(buffer.data(), 0, scanned_bytes));
  report_rates(state, scanned_bytes / card_bytes, scanned_bytes);
}
BENCHMARK(memory_read)->Unit(benchmark::kMillisecond);

/// One young object, which never gets old, keeps the cards marked from pause to pause.
void time_card_scans(State& state, Rig& rig) {
  const std::size_t cards = rig.young_pause().sample.evacuation.scanned_cards;
  while (state.KeepRunning()) {
    const PauseSample& pause = rig.young_pause().sample;
    require(cards > 0 && pause.evacuation.scanned_cards == cards, "every pause scans the same cards");
    report_ms(state, pause.length_ms);
  }
  report_rates(state, cards, cards * card_bytes);
}

void scan_object_cards(State& state) {
  Rig rig{"-XX:MaxTenuringThreshold=16"};
  Mutator& m = rig.m;
  const Root<Tree> young{m, m.make<Tree>()};
  Root<Tree> last{m};
  const std::size_t stride = state.range(0) * card_bytes / sizeof(Tree);
  for (std::size_t i = 0; i < scanned_bytes / sizeof(Tree); ++i) {
    const Ref<Tree> object = m.make<Tree>(Generation::old);
    m.store(object, &Tree::left, last);
    if (i % stride == 0) m.store(object, &Tree::right, young);
    last = object;
  }
  time_card_scans(state, rig);
}
BENCHMARK(scan_object_cards)->ArgName("one_card_in")->Arg(1)->Arg(16)->Apply(timed_by_events);

void scan_array_cards(State& state) {
  Rig rig{"-XX:MaxTenuringThreshold=16"};
  Mutator& m = rig.m;
  const Root<RefArray<Tree>> array{m, m.make_array<Field<Tree>>(scanned_bytes / sizeof(Slot))};
  const Root<Tree> old{m, m.make<Tree>(Generation::old)};
  const Ref<Tree> young = m.make<Tree>();
  const auto stride = static_cast<std::size_t>(state.range(0));
  for (std::size_t i = 0; i < array->size(); ++i) m.store(array, i, i % stride == 0 ? young : Ref<Tree>{old});
  time_card_scans(state, rig);
}
BENCHMARK(scan_array_cards)->ArgName("one_slot_in")->Arg(4)->Arg(128)->Apply(timed_by_events);

// Copying.

void memory_copy(State& state) {
  const Buffer from{shape_bytes};
  const Buffer to{shape_bytes};
  while (state.KeepRunning()) benchmark::DoNotOptimize(std::memcpy(to.data(), from.data(), shape_bytes));
  report_rates(state, shape_objects, shape_bytes);
}
BENCHMARK(memory_copy)->Unit(benchmark::kMillisecond);

/// Leaves TBB one thread and keeps that busy. A pause then invites its helpers, and so takes the atomic path, but none
/// of them comes.
class AbsentHelpers {
 public:
  AbsentHelpers() {
    gang_.launch([this] {
      occupied_.count_down();
      released_.wait();
    });
    occupied_.wait();
    limit_.emplace(tbb::global_control::max_allowed_parallelism, 2);  // it counts the calling thread
  }
  ~AbsentHelpers() {
    limit_.reset();
    released_.count_down();
  }
  AbsentHelpers(const AbsentHelpers&) = delete;
  AbsentHelpers& operator=(const AbsentHelpers&) = delete;

 private:
  std::latch occupied_{1};
  std::latch released_{1};
  Gang gang_{Topology::machine(), 1, {}};
  std::optional<tbb::global_control> limit_;
};

enum class Crew : std::uint8_t { one, one_atomic, two };

void copy(State& state, MakeShape make, Crew crew) {
  std::optional<AbsentHelpers> absent;
  if (crew == Crew::one_atomic) absent.emplace();
  Rig rig{std::string{room_for_a_shape} + (crew == Crew::one ? "" : " -XX:ParallelGCThreads=2")};
  std::size_t joined = 0;
  while (state.KeepRunning()) {
    // A new shape each time: once copied, it lies in the order in which the next pause would visit it.
    const Root<Object> shape{rig.m, make(rig.m)};
    const PauseEvent& pause = rig.young_pause();
    const EvacuationCosts& costs = pause.sample.evacuation;
    require(costs.copied_bytes >= shape_bytes && costs.promoted_bytes == 0, "the shape goes to survivor regions");
    require(!absent || (pause.workers == 2 && pause.worker_stats.size() == 1), "a helper is invited and stays away");
    joined += pause.worker_stats.size();
    report_ms(state, pause.sample.length_ms);
  }
  state.counters["workers"] = {static_cast<double>(joined), benchmark::Counter::kAvgIterations};
  report_rates(state, shape_objects, shape_bytes);
}
BENCHMARK_CAPTURE(copy, trees_one_worker, trees, Crew::one)->Apply(timed_by_events);
BENCHMARK_CAPTURE(copy, trees_one_worker_atomic, trees, Crew::one_atomic)->Apply(timed_by_events);
BENCHMARK_CAPTURE(copy, trees_two_workers, trees, Crew::two)->Apply(timed_by_events);
BENCHMARK_CAPTURE(copy, graph_one_worker, graph, Crew::one)->Apply(timed_by_events);
BENCHMARK_CAPTURE(copy, graph_one_worker_atomic, graph, Crew::one_atomic)->Apply(timed_by_events);
BENCHMARK_CAPTURE(copy, graph_two_workers, graph, Crew::two)->Apply(timed_by_events);

void mark(State& state, MakeShape make) {
  Rig rig{room_for_a_shape};
  const Root<Object> shape{rig.m, make(rig.m)};
  rig.m.collect(Collection::full);  // makes it old and, unlike copying, keeps its order
  while (state.KeepRunning()) report_ms(state, rig.marking_ms());
  report_rates(state, shape_objects, shape_bytes);
}
BENCHMARK_CAPTURE(mark, trees, trees)->Apply(timed_by_events);
BENCHMARK_CAPTURE(mark, graph, graph)->Apply(timed_by_events);

}  // namespace
}  // namespace g1::micro
