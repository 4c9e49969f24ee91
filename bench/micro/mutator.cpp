// Allocation, and each path through the write barrier.
#include "bench/micro/rig.h"

namespace g1::micro {
namespace {

constexpr std::size_t batch = 1024;

// Allocation includes zeroing, new TLABs, and the pauses that find eden dead.

void allocate_objects(State& state) {
  Rig rig;
  while (state.KeepRunningBatch(batch)) {
    for (std::size_t i = 0; i < batch; ++i) benchmark::DoNotOptimize(rig.m.make<Tree>().get());
  }
  report_rates(state, 1, sizeof(Tree));
}
BENCHMARK(allocate_objects);

void allocate_arrays(State& state) {
  Rig rig;
  const auto length = static_cast<std::size_t>(state.range(0));
  while (state.KeepRunning()) benchmark::DoNotOptimize(rig.m.make_array<std::uint8_t>(length).get());
  report_rates(state, 1, length);
}
BENCHMARK(allocate_arrays)->ArgName("bytes")->Arg(20)->Arg(1000)->Arg(64 * kb)->Arg(2 * mb);

/// Where the holder or the target of a store lies.
enum class Place : std::uint8_t { nowhere, tlab, survivor, old, other_old, tracked };

Ref<Object> make_target(Mutator& m, Place place) {
  if (place == Place::nowhere) return nullptr;
  if (place == Place::tracked) return m.make_array<std::uint8_t>(mb);  // humongous, so it has a remembered set
  if (place == Place::other_old) {
    for (std::size_t filled = 0; filled < mb; filled += 64 * kb) m.make_array<std::uint8_t>(64 * kb, Generation::old);
  }
  return m.make<Tree>(place >= Place::old ? Generation::old : Generation::young);
}

void time_stores(State& state, Rig& rig, Place from, Place to) {
  Mutator& m = rig.m;
  const Root<RefArray<Object>> holder{
      m, m.make_array<Field<Object>>(batch, from == Place::old ? Generation::old : Generation::young)};
  if (from == Place::survivor) rig.young_pause();
  const Ref<Object> target = make_target(m, to);
  const Ref<RefArray<Object>> array = holder;
  while (state.KeepRunningBatch(batch)) {
    for (std::size_t i = 0; i < batch; ++i) m.store(array, i, target);
    benchmark::ClobberMemory();
  }
  report_rates(state, 1);
}

/// Where a store needs a card, all but the first find it marked.
void barrier(State& state, Place from, Place to) {
  Rig rig;
  time_stores(state, rig, from, to);
}
BENCHMARK_CAPTURE(barrier, in_tlab, Place::tlab, Place::tlab);
BENCHMARK_CAPTURE(barrier, from_young, Place::survivor, Place::old);
BENCHMARK_CAPTURE(barrier, null, Place::old, Place::nowhere);
BENCHMARK_CAPTURE(barrier, same_region, Place::old, Place::old);
BENCHMARK_CAPTURE(barrier, old_to_old, Place::old, Place::other_old);
BENCHMARK_CAPTURE(barrier, old_to_young, Place::old, Place::tlab);
BENCHMARK_CAPTURE(barrier, old_to_tracked, Place::old, Place::tracked);

/// What is overwritten is newer than the snapshot, so the queue stays empty however long this runs.
void barrier_while_marking(State& state, Place to) {
  Rig rig;
  rig.while_marking([&] { time_stores(state, rig, Place::old, to); });
}
BENCHMARK_CAPTURE(barrier_while_marking, over_null, Place::nowhere);
BENCHMARK_CAPTURE(barrier_while_marking, over_object, Place::other_old);

void barrier_marking_cards(State& state) {
  constexpr std::size_t cards = 16 * kb;
  constexpr std::size_t slots_per_card = card_bytes / sizeof(Slot);
  Rig rig{"-XX:MaxTenuringThreshold=0"};
  Mutator& m = rig.m;
  const Root<RefArray<Tree>> holder{m, m.make_array<Field<Tree>>(cards * slots_per_card)};
  while (state.KeepRunningBatch(cards)) {
    const Ref<Tree> target = m.make<Tree>();
    for (std::size_t card = 0; card < cards; ++card) m.store(holder, card * slots_per_card, target);
    state.PauseTiming();
    rig.young_pause();  // promotes the target, and so leaves the cards clean
    state.ResumeTiming();
  }
  report_rates(state, 1);
}
BENCHMARK(barrier_marking_cards);

}  // namespace
}  // namespace g1::micro
