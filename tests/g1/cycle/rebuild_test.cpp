// Cards and remembered sets while a cycle, a sweep or the reuse of a region changes what they mean.
#include "g1/cycle/rebuild.h"

#include <chrono>

#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

TEST(Scrubbing, UntilThenCardScansSkipDeadObjects) {
  TestHeap t;
  Root<Node> dead{t.m, t.node(0, Generation::old)};
  const Root<Node> live{t.m, t.node(0, Generation::old)};
  t.m.store(dead, &Node::next, t.list(1000));
  t.m.store(dead, &Node::other, t.humongous<Field<Node>>());
  auto* const corpse = reinterpret_cast<Address>(dead.get());
  ASSERT_EQ(t.gc.memory.geometry.card_of(corpse), t.gc.memory.geometry.card_of(&live->other));
  dead = nullptr;

  t.start_cycle(Breakpoint::before_rebuild);
  ASSERT_EQ(t.regions(RegionKind::humongous_start), 0U) << "the dead node points into a freed region";
  t.m.store(live, &Node::next, t.node(1));
  t.m.collect(Collection::young);
  EXPECT_EQ(t.last_pause().sample.evacuation.copied_bytes, sizeof(Node));
  EXPECT_FALSE(is_filler(Header::load(corpse)));

  t.finish_cycle();
  EXPECT_TRUE(is_filler(Header::load(corpse)));
  t.m.collect(Collection::young);
  EXPECT_TRUE(t.is_list(live, 2));
}

TEST(Scrubbing, LeavesBlockOffsetsThatLeadToEveryLiveObject) {
  TestHeap t{"-XX:G1MixedGCLiveThresholdPercent=0"};
  Root<Node> list{t.m};
  for (std::uint64_t value = 300; value-- > 0;) {
    t.list(value, Generation::old);
    const Ref<Node> first = t.node(value, Generation::old);
    t.m.store(first, &Node::next, list);
    list = first;
  }
  t.m.collect(Collection::concurrent);
  for (Root<Node> node{t.m, list}; node; node = t.m.load(node, &Node::next)) t.m.store(node, &Node::other, t.node(0));
  t.m.collect(Collection::young);
  EXPECT_EQ(t.last_pause().sample.evacuation.copied_bytes, 300 * sizeof(Node));
}

/// `target` lies in a region that the next cycle makes a candidate. `holder` lies in one that is too full for that.
class Rebuild : public testing::Test {
 protected:
  /// Ends the cycle and its mixed pauses, and expects them to have moved the target.
  void collect_target() {
    const Node* before = target.get();
    t.finish_cycle();
    t.run_mixed_phase();
    EXPECT_NE(target.get(), before);
    EXPECT_TRUE(t.is_list(target, TestHeap::sparse_length));
  }

  bool points_to_target(Ref<Node> node) const { return t.m.load(node, &Node::other) == target; }

  TestHeap t{"-XX:G1HeapWastePercent=0 -XX:MaxTenuringThreshold=0"};
  Root<Node> target{t.m, t.sparse_list()};
  Root<Node> holder{t.m, t.list(60'000, Generation::old)};
};

TEST_F(Rebuild, FindsReferencesThatAreOlderThanRemark) {
  const Root<RefArray<Node>> array{t.m, t.m.make_array<Field<Node>>(mb / 2)};
  t.m.store(array, array->size() - 1, target);
  t.m.store(holder, &Node::other, target);
  t.start_cycle(Breakpoint::before_rebuild);
  collect_target();
  EXPECT_TRUE(points_to_target(holder));
  EXPECT_TRUE(t.m.load(array, array->size() - 1) == target);
}

TEST_F(Rebuild, TheBarrierCoversStoresThatItDoesNotSee) {
  t.start_cycle(Breakpoint::before_rebuild);
  const Root<Node> newer_than_remark{t.m, t.node(0, Generation::old)};
  t.m.store(newer_than_remark, &Node::other, target);
  t.refine();
  t.run_to(Breakpoint::before_cleanup);
  t.m.store(holder, &Node::other, target);
  t.refine();
  collect_target();
  EXPECT_TRUE(points_to_target(newer_than_remark));
  EXPECT_TRUE(points_to_target(holder));
}

TEST_F(Rebuild, PausesCoverWhatTheyPromoteOrFailToMoveMeanwhile) {
  t.start_cycle(Breakpoint::before_rebuild);
  const Root<Node> promoted{t.m, t.node(0)};
  t.m.store(promoted, &Node::other, target);
  t.m.collect(Collection::young);
  const Root<Node> stuck{t.m, t.node(0)};
  t.m.store(stuck, &Node::other, target);
  t.with_free_regions(0, [&] { t.m.collect(Collection::young); });
  ASSERT_TRUE(t.region_of(promoted).is(RegionKind::old) && t.region_of(stuck).is(RegionKind::old));
  collect_target();
  EXPECT_TRUE(points_to_target(promoted));
  EXPECT_TRUE(points_to_target(stuck));
}

TEST_F(Rebuild, NoCandidateIsCollectedBeforeCleanup) {
  const Node* before = target.get();
  t.start_cycle(Breakpoint::before_cleanup);
  for (int pause = 0; pause < 3; ++pause) t.m.collect(Collection::young);
  EXPECT_EQ(target.get(), before);
  collect_target();
}

TEST_F(Rebuild, ANewCycleGivesUpTheCandidatesOfTheLast) {
  t.m.collect(Collection::concurrent);
  ASSERT_NE(t.gc.memory.remsets.of(t.region_of(target).index), nullptr);
  t.start_cycle(Breakpoint::before_marking);
  EXPECT_EQ(t.gc.memory.remsets.of(t.region_of(target).index), nullptr);
  collect_target();
}

TEST(RememberedSets, AHumongousArrayRegainsEagerReclaimAfterAFullGcAndACycle) {
  TestHeap t;
  const Root<Node> holder{t.m, t.node(0, Generation::old)};
  t.m.store(holder, &Node::other, t.humongous());
  const auto arrays_after_a_pause = [&] {
    t.m.collect(Collection::young);
    return t.regions(RegionKind::humongous_start);
  };
  t.m.collect(Collection::full);
  ASSERT_EQ(arrays_after_a_pause(), 1U) << "it has no remembered set";
  t.start_cycle(Breakpoint::before_rebuild);
  ASSERT_EQ(arrays_after_a_pause(), 1U) << "its set is not complete";
  t.finish_cycle();
  ASSERT_EQ(arrays_after_a_pause(), 1U) << "its set has the holder's card";
  t.m.store(holder, &Node::other, nullptr);
  EXPECT_EQ(arrays_after_a_pause(), 0U);
}

TEST(RememberedSets, AStaleCardIsHarmlessWhateverItsRegionHasBecome) {
  using enum RegionKind;
  for (const RegionKind reuse : {unused, eden, old, humongous_start}) {
    // The array takes regions 1 to 5, and its holder region 6, which is then soon reused for anything.
    TestHeap t{"-Xms8m -Xmx8m -Xmn2m -XX:G1ReservePercent=0"};
    Root<Bytes> array{t.m, t.m.make_array<std::uint8_t>((5 * mb) - kb)};
    const Ref<RefArray<Bytes>> holder = t.humongous<Field<Bytes>>();
    const Region& region = t.region_of(holder);
    const CardIndex card = t.gc.memory.geometry.card_of(&holder[holder->size() - 1]);
    t.m.store(holder, holder->size() - 1, array);
    t.refine();
    t.m.collect(Collection::concurrent);
    ASSERT_TRUE(t.gc.memory.remsets.of(t.region_of(array).index)->contains(card));

    // In each case, the card still holds bits that look like a reference to the array.
    if (reuse == humongous_start) {
      const Ref<Array<std::uint32_t>> numbers = t.humongous<std::uint32_t>();
      numbers[numbers->size() - 1] = raw(t.gc.memory.geometry.encode(array.get()));
    }
    for (int i = 0; i < 3 && (reuse == eden || reuse == old); ++i) {
      t.m.make_array<std::uint8_t>(400 * kb, reuse == old ? Generation::old : Generation::young);
    }
    ASSERT_TRUE(region.is(reuse));
    const Region& array_region = t.region_of(array);
    array = nullptr;
    t.m.collect(Collection::young);
    EXPECT_TRUE(array_region.is(unused));
    EXPECT_EQ(t.last_pause().sample.evacuation.remset_cards, reuse >= old ? 1U : 0U);
  }
}

/// Starts a sweep, and returns when it has swapped the card tables. This thread has not polled, so it does not know.
void begin_sweep(TestHeap& t) {
  const CardTable* before = &t.gc.memory.cards.current();
  t.gc.refinement.request_sweep();
  while (&t.gc.memory.cards.current() == before) std::this_thread::yield();
}

TEST(Sweep, WaitsForAThreadThatStillMarksTheRetiredTable) {
  TestHeap t;
  const Root<Node> holder{t.m, t.node(0, Generation::old)};
  const Root<Bytes> array{t.m, t.humongous()};
  begin_sweep(t);
  // Time for a sweep that does not wait to get past the card.
  std::this_thread::sleep_for(std::chrono::milliseconds{20});
  t.m.store(holder, &Node::other, array);
  t.m.blocking([&] { t.gc.refinement_gang.wait(); });
  EXPECT_TRUE(t.gc.memory.remsets.of(t.region_of(array).index)->contains(t.gc.memory.geometry.card_of(&holder->other)));
}

TEST(Sweep, APauseTakesOverTheCardsThatItHasNotReached) {
  TestHeap t;
  const Root<Node> holder{t.m, t.node(0, Generation::old)};
  t.m.store(holder, &Node::next, t.node(1));
  begin_sweep(t);
  t.m.collect(Collection::young);
  EXPECT_EQ(t.last_pause().sample.evacuation.copied_bytes, sizeof(Node));
  EXPECT_TRUE(t.events<RefinementEnded>().at(0).interrupted);
  EXPECT_TRUE(t.is_list(holder, 2));
}

}  // namespace
}  // namespace g1
