// Incremental update: each way in which a reference can get to where marking will not look again.
#include <gmock/gmock.h>

#include <functional>
#include <latch>

#include "regions/errors.h"
#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

Settings with_barrier(const std::string& name, const std::string& flags = "") {
  Settings settings = TestHeap::settings(flags);
  settings.barrier = name;
  return settings;
}

/// The only path to an old node is about to be cut, before marking has followed it. `scanned` has been scanned already.
class Incremental : public testing::Test {
 protected:
  explicit Incremental(const std::string& flags = "") : t{with_barrier("incremental", flags)} {
    t.m.store(source, 0, t.node(1, Generation::old));
    node = t.m.load(source, 0).get();
    t.start_cycle(Breakpoint::before_marking);
  }

  /// Cuts the path, and has `hide` put the node somewhere else once marking has run out of work.
  bool gets_marked(const std::function<void(Ref<Node>)>& hide, Breakpoint when = Breakpoint::before_remark) {
    {
      const Root<Node> held{t.m, t.m.exchange(source, 0, nullptr)};
      while (t.gc.cycle.step_marking(100)) {
      }
      EXPECT_TRUE(t.is_marked(scanned));
      EXPECT_FALSE(t.is_marked(held));
      if (when != Breakpoint::before_marking) t.run_to(when);
      hide(held);
    }
    t.run_to(Breakpoint::before_rebuild);
    return t.is_marked(old_node());
  }

  /// Old objects stay where they are throughout.
  [[nodiscard]] Ref<Node> old_node() const { return Ref<Node>{node}; }
  void hide_in_young_node(Ref<Node> hidden) { holder = t.m.make<Node>(Initial{&Node::next, hidden}); }

  TestHeap t;
  Root<RefArray<Node>> source{t.m, t.m.make_array<Field<Node>>(1, Generation::old)};
  Root<RefArray<Node>> scanned{t.m, t.m.make_array<Field<Node>>(1, Generation::old)};
  Global<Node> holder{t.heap};
  Node* node = nullptr;
};

TEST_F(Incremental, WhatDiesBeforeMarkingReachesItIsNotKept) {
  EXPECT_FALSE(gets_marked([](Ref<Node>) {}));
}

TEST_F(Incremental, AStoreLogsWhatItStores) {
  EXPECT_TRUE(gets_marked([&](Ref<Node> hidden) { t.m.store(scanned, 0, hidden); }));
}

TEST_F(Incremental, AnExchangeLogsWhatItStores) {
  EXPECT_TRUE(gets_marked([&](Ref<Node> hidden) { t.m.exchange(scanned, 0, hidden); }));
}

TEST_F(Incremental, ACompareAndExchangeLogsWhatItStores) {
  EXPECT_TRUE(gets_marked([&](Ref<Node> hidden) { t.m.compare_exchange(scanned, 0, nullptr, hidden); }));
}

TEST_F(Incremental, AnArrayCopyLogsWhatItStores) {
  EXPECT_TRUE(gets_marked([&](Ref<Node>) {
    const Root<RefArray<Node>> young{t.m, t.m.make_array<Field<Node>>(1)};
    t.m.store(young, 0, old_node());
    t.m.copy(young, 0, scanned, 0, 1);
    t.m.store(young, 0, nullptr);
  }));
}

TEST_F(Incremental, AStoreIntoAYoungObjectIsNotLogged) {
  EXPECT_FALSE(gets_marked([&](Ref<Node>) {
    holder = t.node(0);
    t.m.store(holder, &Node::next, old_node());
    t.m.store(holder, &Node::next, nullptr);
  }));
}

TEST_F(Incremental, AStoreIntoANewOldObjectIsLogged) {
  EXPECT_TRUE(gets_marked([&](Ref<Node>) {
    holder = t.node(0, Generation::old);
    t.m.store(holder, &Node::next, old_node());
  }));
}

TEST_F(Incremental, AStoreIntoTheLastRegionOfANewHumongousArrayIsLogged) {
  Root<RefArray<Node>> array{t.m};
  EXPECT_TRUE(gets_marked([&](Ref<Node>) {
    array = t.m.make_array<Field<Node>>(mb);
    t.m.store(array, mb - 1, old_node());
  }));
}

TEST_F(Incremental, RemarkScansLocalRoots) {
  Root<Node> local{t.m};
  EXPECT_TRUE(gets_marked([&](Ref<Node> hidden) { local = hidden; }));
}

TEST_F(Incremental, RemarkScansGlobals) {
  EXPECT_TRUE(gets_marked([&](Ref<Node> hidden) { holder = hidden; }));
}

TEST_F(Incremental, RemarkScansTheRootsOfAThreadThatAttachedDuringMarking) {
  std::latch holding{1};
  std::latch remarked{1};
  std::jthread newcomer;
  const auto hold = [&] {
    Mutator m{t.heap};
    const Root<Node> local{m, old_node()};
    holding.count_down();
    m.blocking([&] { remarked.wait(); });
  };
  EXPECT_NO_THROW(EXPECT_TRUE(gets_marked([&](Ref<Node>) {
    newcomer = std::jthread{hold};
    t.m.blocking([&] { holding.wait(); });
  })));
  remarked.count_down();
}

TEST_F(Incremental, AThreadThatExitsHandsOverItsLog) {
  EXPECT_TRUE(
      gets_marked([&](Ref<Node>) { t.on_another_thread([&] { Mutator{t.heap}.store(scanned, 0, old_node()); }); }));
}

TEST_F(Incremental, RemarkFindsAnInitialValueInEden) {
  EXPECT_TRUE(gets_marked([&](Ref<Node> hidden) { hide_in_young_node(hidden); }));
}

TEST_F(Incremental, RemarkScansSurvivors) {
  EXPECT_TRUE(gets_marked([&](Ref<Node> hidden) {
    hide_in_young_node(hidden);
    t.m.collect(Collection::young);
    EXPECT_TRUE(t.region_of(holder).is(RegionKind::survivor));
  }));
}

TEST_F(Incremental, WhatAPauseFailsToMoveIsScanned) {
  EXPECT_TRUE(gets_marked([&](Ref<Node> hidden) {
    hide_in_young_node(hidden);
    const Node* before = holder.get();
    t.with_free_regions(0, [&] { t.m.collect(Collection::young); });
    EXPECT_EQ(holder.get(), before);
    EXPECT_TRUE(t.region_of(holder).is(RegionKind::old));
  }));
}

class IncrementalPromotion : public Incremental {
 protected:
  IncrementalPromotion() : Incremental{"-XX:MaxTenuringThreshold=0"} {}

  void promote_holder_of(Ref<Node> hidden) {
    hide_in_young_node(hidden);
    t.m.collect(Collection::young);
    EXPECT_TRUE(t.region_of(holder).is(RegionKind::old));
  }
};

TEST_F(IncrementalPromotion, RemarkScansWhatEachPausePromoted) {
  EXPECT_TRUE(gets_marked([&](Ref<Node> hidden) {
    promote_holder_of(hidden);
    t.m.collect(Collection::young);
  }));
}

TEST_F(IncrementalPromotion, WhatIsPromotedEarlyIsScannedBeforeRemark) {
  const auto hide = [&](Ref<Node> hidden) {
    promote_holder_of(hidden);
    t.run_to(Breakpoint::before_remark);
    EXPECT_TRUE(t.is_marked(old_node()));
  };
  EXPECT_TRUE(gets_marked(hide, Breakpoint::before_marking));
}

TEST_F(IncrementalPromotion, ARegionThatWasFullInTheLastCycleIsScannedFromItsBottom) {
  t.list(200'000, Generation::old);
  t.m.collect(Collection::young);
  t.finish_cycle();
  t.m.collect(Collection::full);
  node = t.m.load(source, 0).get();
  t.start_cycle(Breakpoint::before_marking);
  t.gc.allocator.old_region() = nullptr;
  EXPECT_TRUE(gets_marked([&](Ref<Node> hidden) { promote_holder_of(hidden); }));
}

TEST_F(IncrementalPromotion, AFullGcDropsWhatWasWaitingForItsScan) {
  holder = t.list(100'000);
  t.m.collect(Collection::young);
  holder = nullptr;
  t.m.collect(Collection::full);
  t.finish_cycle();
  // Dead nodes now lie where the promoted ones were, and a scan of that place would mark them.
  const Root<Node> first{t.m, t.list(100'000, Generation::old)};
  Node* second = t.m.exchange(first, &Node::next, nullptr).get();
  t.start_cycle(Breakpoint::before_rebuild);
  EXPECT_FALSE(t.is_marked(Ref<Node>{second}));
  for (const CyclePhaseEnded& ended : t.events<CyclePhaseEnded>()) EXPECT_NE(ended.phase, CyclePhase::preclean);
}

TEST(IncrementalEagerReclaim, MarkingForgetsAnArrayThatIsLogged) {
  TestHeap t{with_barrier("incremental")};
  const Root<Node> holder{t.m, t.node(0, Generation::old)};
  t.m.store(holder, &Node::other, t.humongous());
  t.start_cycle(Breakpoint::before_marking);
  t.m.store(holder, &Node::other, t.m.load(holder, &Node::other));
  const Object* array = t.m.exchange(holder, &Node::other, nullptr).get();
  t.m.collect(Collection::young);
  const Root<RefArray<Node>> successor{t.m, t.humongous<Field<Node>>()};
  ASSERT_EQ(successor.get(), array);
  t.run_to(Breakpoint::before_rebuild);
  EXPECT_FALSE(t.is_marked(successor));
  EXPECT_TRUE(t.region_of(successor).is_humongous());
}

TEST(BarrierChoice, AnUnknownNameIsRefusedWithTheChoices) {
  EXPECT_THAT([] { const TestHeap t{with_barrier("steele")}; },
              testing::ThrowsMessage<BadInput>(testing::HasSubstr("'steele'; choose from satb, incremental")));
}

}  // namespace
}  // namespace g1
