#include <future>

#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

/// Dirties each card of an old array, with references to a humongous one.
struct DirtyHeap : TestHeap {
  static constexpr std::size_t cards = 1024;
  static constexpr std::size_t slots_per_card = card_bytes / sizeof(Slot);

  explicit DirtyHeap(const std::string& flags)
      : TestHeap{"-XX:MaxGCPauseMillis=1 -XX:G1RSetUpdatingPauseTimePercent=0 -XX:G1UpdateBufferSize=1 " + flags} {
    for (std::size_t card = 0; card < cards; ++card) m.store(holder, card * slots_per_card, target);
  }

  /// Allocates until there has been a pause, and returns it.
  PauseEvent fill_eden_with_no_sweep() {
    std::promise<void> release;
    std::atomic<bool> occupied{false};
    gc.refinement_gang.launch([&, released = release.get_future().share()] {
      occupied = true;
      released.wait();
    });
    while (!occupied) std::this_thread::yield();
    while (regions(RegionKind::survivor) == 0) m.store(holder, 1, m.make_array<std::uint8_t>(100 * kb));
    release.set_value();
    return pauses().at(0);
  }

  Root<RefArray<Bytes>> holder{m, humongous<Field<Bytes>>()};
  Root<Bytes> target{m, humongous()};
};

TEST(Pacer, MutatorsWaitForRefinementThatIsBehindButNotForEver) {
  DirtyHeap t{"-XX:NewSize=2m"};
  const PauseEvent pause = t.fill_eden_with_no_sweep();
  EXPECT_GT(pause.stalls.count, 0U);
  EXPECT_EQ(pause.stalls.refined_cards, 0U);
  EXPECT_EQ(pause.collection_set.value().pending_cards, DirtyHeap::cards);
}

TEST(Pacer, NobodyWaitsIfTheYoungSizeIsFixedOrNothingRefines) {
  for (const char* flags : {"", "-XX:NewSize=2m -XX:G1ConcRefinementThreads=0"}) {
    EXPECT_EQ(DirtyHeap{flags}.fill_eden_with_no_sweep().stalls.count, 0U) << flags;
  }
}

TEST(Pacer, CatchingUpLosesNoCard) {
  DirtyHeap t{""};
  t.gc.refinement.tolerate(0);
  t.m.blocking([&] {
    Safepoint::Participant self{t.gc.safepoint, Safepoint::Role::mutator};
    t.gc.refinement.catch_up(self, Instant::max());
  });
  EXPECT_EQ(t.gc.refinement.pending_cards().total(), 0U);
  EXPECT_EQ(t.gc.memory.remsets.of(t.region_of(t.target).index)->size(), DirtyHeap::cards);
  t.m.collect(Collection::young);
}

TEST(Pacer, EdenShrinksAsCardsAreMarked) {
  const auto first_eden = [](std::size_t young_cards) {
    TestHeap t{"-XX:NewSize=2m -XX:MaxGCPauseMillis=1000"};
    const Root<Node> survivor{t.m, t.node(0)};
    t.gc.refinement.add({.young = young_cards});
    while (t.regions(RegionKind::survivor) == 0) t.m.make_array<std::uint8_t>(kb);
    return t.pauses().at(0).sample.before.eden;
  };
  EXPECT_EQ(first_eden(0), 8U);
  EXPECT_EQ(first_eden(1'000'000), 2U);
}

}  // namespace
}  // namespace g1
