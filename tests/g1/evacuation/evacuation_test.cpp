#include "g1/evacuation/evacuation.h"

#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

TEST(Evacuation, CopiesOnlyWhatIsLive) {
  TestHeap t;
  const Root<Node> list{t.m, t.list(10'000, Generation::young, 200)};
  t.m.collect(Collection::young);
  EXPECT_TRUE(t.is_list(list, 10'000));
  EXPECT_EQ(t.last_pause().sample.evacuation.copied_bytes, 10'000 * sizeof(Node));
  EXPECT_EQ(t.regions(RegionKind::eden), 0U);
  EXPECT_EQ(t.regions(RegionKind::survivor), 1U);
}

TEST(Evacuation, PromotesAtTheTenuringThreshold) {
  for (const int threshold : {0, 1, 5}) {
    TestHeap t{"-XX:MaxTenuringThreshold=" + std::to_string(threshold)};
    const Root<Node> node{t.m, t.node(7)};
    for (int age = 1; age <= threshold; ++age) {
      t.m.collect(Collection::young);
      ASSERT_TRUE(t.region_of(node).is(RegionKind::survivor));
      EXPECT_EQ(t.last_pause().sample.evacuation.ages.at(age), sizeof(Node));
    }
    t.m.collect(Collection::young);
    EXPECT_TRUE(t.region_of(node).is(RegionKind::old));
    EXPECT_EQ(t.last_pause().sample.evacuation.promoted_bytes, sizeof(Node));
  }
}

TEST(Evacuation, SurvivorsOverflowIntoOldRegionsAndLowerTheThreshold) {
  TestHeap t;
  const Root<Node> list{t.m, t.list(200'000)};
  t.m.collect(Collection::young);
  EXPECT_EQ(t.regions(RegionKind::survivor), 1U);
  EXPECT_EQ(t.regions(RegionKind::old), 4U);
  EXPECT_FALSE(t.last_pause().sample.evacuation.failed);
  t.m.collect(Collection::young);
  EXPECT_EQ(t.last_pause().tenuring->threshold, 1U);
  EXPECT_TRUE(t.is_list(list, 200'000));
}

TEST(Evacuation, AnOldObjectKeepsAYoungOneAliveThroughItsCard) {
  TestHeap t;
  const Root<Node> old{t.m, t.list(10'000, Generation::old)};
  t.m.store(old, &Node::other, t.list(3));
  for (int pause = 0; pause < 3; ++pause) {
    t.m.collect(Collection::young);
    EXPECT_EQ(t.last_pause().sample.evacuation.scanned_cards, 1U);
    EXPECT_TRUE(t.is_list(t.m.load(old, &Node::other).as<Node>(), 3));
    t.refine();
  }
  t.m.store(old, &Node::other, nullptr);
  t.m.collect(Collection::young);
  t.m.collect(Collection::young);
  EXPECT_EQ(t.last_pause().sample.evacuation.scanned_cards, 0U);
}

TEST(Evacuation, KeepsSharedObjectsSharedAcrossTheSlicesOfALongArray) {
  TestHeap t;
  constexpr std::size_t length = 100'001;
  const Root<RefArray<Node>> array{t.m, t.m.make_array<Field<Node>>(length)};
  for (std::size_t i = 0; i < length; ++i) t.m.store(array, i, i < 1000 ? t.node(i) : t.m.load(array, i % 1000));
  t.m.collect(Collection::young);
  EXPECT_EQ(t.last_pause().sample.evacuation.copied_bytes, (1000 * sizeof(Node)) + 12 + (4 * length));
  for (std::size_t i = 0; i < length; ++i) {
    ASSERT_EQ(t.m.load(array, i)->value, i % 1000);
    ASSERT_TRUE(t.m.load(array, i) == t.m.load(array, i % 1000));
  }
}

TEST(Evacuation, FailureLosesNothingAndNeedsNoFullGc) {
  TestHeap t{"-Xms16m -Xmx16m -Xmn12m -XX:G1ReservePercent=0"};
  const Root<Node> list{t.m, t.list(400'000)};
  t.m.collect(Collection::young);
  const PauseEvent pause = t.last_pause();
  EXPECT_TRUE(pause.sample.evacuation.failed);
  EXPECT_GT(pause.failed_regions, 0U);
  EXPECT_TRUE(t.is_list(list, 400'000));
  t.list(10'000);
  t.m.collect(Collection::young);
  EXPECT_TRUE(t.pauses(PauseKind::full).empty());
  EXPECT_TRUE(t.is_list(list, 400'000));
}

TEST(Evacuation, ReclaimsDeadHumongousPrimitiveArraysOnly) {
  TestHeap t;
  const Root<Bytes> rooted{t.m, t.m.make_array<std::uint8_t>(mb)};
  const Root<Node> old{t.m, t.node(0, Generation::old)};
  const Root<Node> young{t.m, t.node(0)};
  t.m.store(old, &Node::other, t.m.make_array<std::uint8_t>(mb));
  t.m.store(young, &Node::other, t.m.make_array<std::uint8_t>(mb));
  t.m.make_array<std::uint8_t>(mb);
  t.m.make_array<Field<Node>>(mb / 4);
  t.refine();
  t.m.collect(Collection::young);
  EXPECT_EQ(t.last_pause().eagerly_reclaimed_objects, 1U);
  EXPECT_EQ(t.regions(RegionKind::humongous_start), 4U);

  t.m.store(old, &Node::other, nullptr);
  t.m.collect(Collection::young);
  EXPECT_EQ(t.last_pause().sample.humongous_reclaimed_bytes, 2 * mb);
}

TEST(Evacuation, TheHeapStartsAtItsInitialSizeAndGrowsOnDemand) {
  TestHeap t{"-Xms8m -Xmn2m"};
  EXPECT_EQ(t.gc.memory.regions.committed().size(), 8U);
  const Root<Node> list{t.m, t.list(600'000)};
  EXPECT_GT(t.gc.memory.regions.committed().size(), 13U);
  EXPECT_TRUE(t.pauses(PauseKind::full).empty());
}

}  // namespace
}  // namespace g1
