// Remembered sets for every region. The verifier checks after each pause that they exist and miss nothing.
#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

Settings keeping_all(const std::string& flags = "") {
  Settings settings = TestHeap::settings(flags);
  settings.remsets = "all";
  return settings;
}

/// Whether the set of `target`'s region holds the card of `holder`.
bool is_in_set(TestHeap& t, Ref<Node> holder, Ref<Object> target) {
  const CardSet* set = t.gc.memory.remsets.of(t.region_of(target).index);
  return set != nullptr && set->contains(t.gc.memory.geometry.card_of(&holder->other));
}

TEST(AllRemsets, HoldStoresBetweenOldRegionsWithNoCycleAndAfterAFullGc) {
  TestHeap t{keeping_all()};
  const Root<Node> target{t.m, t.node(1, Generation::old)};
  const Root<Node> between{t.m, t.list(100'000, Generation::old)};
  const Root<Node> holder{t.m, t.node(2, Generation::old)};
  t.m.store(holder, &Node::other, target);
  t.refine();
  EXPECT_TRUE(is_in_set(t, holder, target));
  t.m.collect(Collection::full);
  ASSERT_NE(&t.region_of(holder), &t.region_of(target));
  EXPECT_TRUE(is_in_set(t, holder, target));
}

TEST(AllRemsets, CoverPromotedObjectsAndThoseThatFailedToMove) {
  TestHeap t{keeping_all("-XX:MaxTenuringThreshold=0")};
  const Root<Node> holder{t.m, t.node(0, Generation::old)};
  const Root<Node> list{t.m, t.list(150'000)};
  t.with_free_regions(2, [&] {
    t.m.store(holder, &Node::other, t.node(7));
    t.m.collect(Collection::young);
  });
  EXPECT_GT(t.last_pause().failed_regions, 0U);
  t.refine();
  EXPECT_TRUE(is_in_set(t, holder, t.m.load(holder, &Node::other)));
  EXPECT_TRUE(t.is_list(list, 150'000));
}

TEST(AllRemsets, OutlastAMixedPhaseAndNeedNoRebuild) {
  TestHeap t{keeping_all("-XX:G1HeapWastePercent=0")};
  const Root<Node> list{t.m, t.sparse_list()};
  const std::size_t before = t.regions(RegionKind::old);
  t.start_cycle(Breakpoint::before_rebuild);
  EXPECT_FALSE(t.gc.memory.remsets.need_rebuild());
  t.finish_cycle();
  t.run_mixed_phase();
  EXPECT_LT(t.regions(RegionKind::old), before);
  EXPECT_TRUE(t.gc.memory.remsets.is_complete(t.region_of(list).index));
  EXPECT_TRUE(t.is_list(list, TestHeap::sparse_length));
}

TEST(AllRemsets, LeaveDeadArraysOfReferencesToMarking) {
  TestHeap t{keeping_all()};
  t.humongous<Field<Node>>();
  t.humongous();
  t.m.collect(Collection::young);
  EXPECT_EQ(t.regions(RegionKind::humongous_start), 1U);
}

}  // namespace
}  // namespace g1
