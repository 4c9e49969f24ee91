// The references that a pause itself leaves in old regions, by promoting objects or by failing to move them.
#include "g1/evacuation/failure.h"

#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

TEST(Promotion, MarksCardsForSurvivorsAndHumongousArrays) {
  TestHeap t{"-XX:MaxTenuringThreshold=1"};
  const Root<RefArray<Object>> holder{t.m, t.m.make_array<Field<Object>>(1000)};
  t.m.collect(Collection::young);
  t.m.store(holder, 0, t.list(3));
  t.m.store(holder, 999, t.humongous());
  t.m.collect(Collection::young);
  ASSERT_TRUE(t.region_of(holder).is(RegionKind::old));
  ASSERT_TRUE(t.region_of(t.m.load(holder, 0)).is(RegionKind::survivor));
  t.m.collect(Collection::young);
  EXPECT_EQ(t.last_pause().sample.evacuation.copied_bytes, 3 * sizeof(Node));
  EXPECT_EQ(t.regions(RegionKind::humongous_start), 1U);
}

TEST(EvacuationFailure, ObjectsThatStayGetCardsAndThoseThatLeftBecomeFillers) {
  TestHeap t;
  constexpr std::uint64_t length = 60'000;
  const Root<Node> shared{t.m, t.node(0)};
  const Root<Node> list{t.m, t.list(length)};
  for (Ref<Node> node = list; node; node = t.m.load(node, &Node::next)) t.m.store(node, &Node::other, shared);
  auto* const husk = reinterpret_cast<Address>(shared.get());
  const Region& region = t.region_of(shared);
  t.with_free_regions(1, [&] { t.m.collect(Collection::young); });
  ASSERT_TRUE(t.region_of(shared).is(RegionKind::survivor));
  ASSERT_TRUE(region.is(RegionKind::old));
  EXPECT_TRUE(is_filler(Header::load(husk)));

  t.m.collect(Collection::young);
  EXPECT_TRUE(t.is_list(list, length));
  for (Ref<Node> node = list; node; node = t.m.load(node, &Node::next)) {
    ASSERT_TRUE(t.m.load(node, &Node::other) == shared);
  }
}

TEST(EvacuationFailure, WorkersThatRaceToMoveOrKeepAnObjectAgree) {
  TestHeap t;
  constexpr std::size_t count = 2000;
  const Root<RefArray<Bytes>> slots{t.m, t.m.make_array<Field<Bytes>>(256 * count)};
  for (std::size_t i = 0; i < slots->size(); ++i) {
    t.m.store(slots, i, i < count ? t.m.make_array<std::uint8_t>(i) : t.m.load(slots, i % count));
  }
  t.with_free_regions(1, [&] { t.m.collect(Collection::young); });
  EXPECT_GT(t.last_pause().failed_regions, 0U);
  EXPECT_GT(t.last_pause().sample.evacuation.copied_bytes, 0U);
  for (std::size_t i = 0; i < slots->size(); ++i) {
    ASSERT_TRUE(t.m.load(slots, i) == t.m.load(slots, i % count) && t.m.load(slots, i)->size() == i % count) << i;
  }
}

TEST(EvacuationFailure, ACandidateThatStaysStillPointsIntoTheOthers) {
  TestHeap t{"-XX:G1HeapWastePercent=0 -XX:G1OldCSetGroupSize=1"};
  const Root<Node> list{t.m, t.sparse_list()};
  t.m.collect(Collection::concurrent);
  t.m.collect(Collection::young);
  for (const bool starved : {true, false, true}) {
    t.with_free_regions(starved ? 0 : 1, [&] { t.m.collect(Collection::young); });
    const PauseEvent pause = t.last_pause();
    ASSERT_EQ(pause.sample.kind, PauseKind::mixed);
    EXPECT_EQ(pause.failed_regions, starved ? pause.sample.evacuation.old_regions : 0);
  }
  t.run_mixed_phase();
  EXPECT_TRUE(t.is_list(list, TestHeap::sparse_length));

  t.m.collect(Collection::concurrent);
  t.run_mixed_phase();
  EXPECT_LE(t.regions(RegionKind::old), 2U) << "the next cycle collects what stayed";
  EXPECT_TRUE(t.is_list(list, TestHeap::sparse_length));
}

}  // namespace
}  // namespace g1
