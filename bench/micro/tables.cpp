// Remembered sets and the mark bitmap.
#include <vector>

#include "bench/micro/rig.h"
#include "concurrent/topology.h"
#include "g1/evacuation/card_roots.h"
#include "regions/random.h"

namespace g1::micro {
namespace {

constexpr std::size_t covered_bytes = gb;

/// Random cards, `state.range(0)` for each zone on average. A few stay in the directory, and many need bitmaps.
struct RandomCards {
  explicit RandomCards(const State& state) {
    constexpr std::size_t all = covered_bytes / card_bytes;
    budget.set_limit(covered_bytes);
    for (std::size_t i = 0; i < all / CardSet::zone_cards * state.range(0); ++i) {
      cards.push_back(static_cast<CardIndex>(mix(i) % all));
    }
  }

  void add_to(CardSet& set) const {
    for (const CardIndex card : cards) set.add(card);
  }

  CardSetBudget budget;
  std::vector<CardIndex> cards;
};

void remset_insert(State& state) {
  RandomCards input{state};
  while (state.KeepRunning()) {
    CardSet set{covered_bytes, input.budget};
    input.add_to(set);
  }
  report_rates(state, input.cards.size());
}
BENCHMARK(remset_insert)->ArgName("per_zone")->Arg(2)->Arg(256)->Unit(benchmark::kMicrosecond);

void remset_merge(State& state) {
  RandomCards input{state};
  CardSet set{covered_bytes, input.budget};
  input.add_to(set);
  HeapMemory memory{{covered_bytes, mb, 8, {.huge = true}}};
  while (memory.regions.take(RegionKind::old) != nullptr) {
  }
  Gang gang{Topology::machine(), 1, {}};
  CardTable& table = memory.cards.retired();
  const std::vector<const CardSet*> sets{&set};
  while (state.KeepRunning()) {
    require(merge_remembered_sets(memory.regions, sets, table, gang, 1) == set.size(), "every card is merged");
    state.PauseTiming();
    for (const Region& region : memory.regions.committed()) table.clean(region.index);
    state.ResumeTiming();
  }
  report_rates(state, set.size());
}
BENCHMARK(remset_merge)->ArgName("per_zone")->Arg(2)->Arg(256)->Unit(benchmark::kMicrosecond);

/// Items are the set bits, and bytes those of the bitmap.
void bitmap_walk(State& state) {
  constexpr std::size_t bits = 256 * mb / 8;
  const Bitmap bitmap{bits, {.huge = true}};
  std::size_t marked = 0;
  for (std::size_t bit = 0; bit < bits; bit += 1 + (mix(marked++) % ((2 * state.range(0)) - 1))) {
    bitmap.claim<Sharing::alone>(bit);
  }
  while (state.KeepRunning()) {
    std::size_t found = 0;
    for (std::size_t bit = bitmap.next_set(0, bits); bit < bits; bit = bitmap.next_set(bit + 1, bits)) ++found;
    require(found == marked, "a walk finds every set bit");
  }
  report_rates(state, marked, bits / 8);
}
BENCHMARK(bitmap_walk)->ArgName("one_bit_in")->Arg(4)->Arg(64)->Arg(4096)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace g1::micro
