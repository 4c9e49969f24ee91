// Marking against mutators and pauses, each race held still by a breakpoint.
#include "g1/cycle/concurrent_cycle.h"

#include <functional>
#include <latch>

#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

std::vector<CyclePhaseEnded> ended_phases(TestHeap& t, CyclePhase phase) {
  std::vector<CyclePhaseEnded> found = t.events<CyclePhaseEnded>();
  std::erase_if(found, [&](const CyclePhaseEnded& ended) { return ended.phase != phase; });
  return found;
}

/// Marking is about to begin. The only reference to an old node was in `array` at the snapshot, and is now also in a
/// root, which marking will not see. So once the array's slot is overwritten, only the barrier can save the node.
class Hiding : public testing::Test {
 protected:
  Hiding() {
    t.m.store(array, 0, t.node(1, Generation::old));
    t.start_cycle(Breakpoint::before_marking);
    hidden = t.m.load(array, 0);
  }

  bool hidden_node_gets_marked() {
    EXPECT_FALSE(t.m.load(array, 0));
    t.run_to(Breakpoint::before_rebuild);
    return t.is_marked(hidden);
  }

  TestHeap t;
  Root<RefArray<Node>> array{t.m, t.m.make_array<Field<Node>>(2, Generation::old)};
  Global<Node> hidden{t.heap};
};

TEST_F(Hiding, AStoreLogsWhatItOverwrites) {
  t.m.store(array, 0, nullptr);
  EXPECT_TRUE(hidden_node_gets_marked());
}

TEST_F(Hiding, AnExchangeLogsWhatItOverwrites) {
  t.m.exchange(array, 0, nullptr);
  EXPECT_TRUE(hidden_node_gets_marked());
}

TEST_F(Hiding, ACompareAndExchangeLogsWhatItOverwrites) {
  t.m.compare_exchange(array, 0, hidden, nullptr);
  EXPECT_TRUE(hidden_node_gets_marked());
}

TEST_F(Hiding, AnArrayCopyLogsWhatItOverwrites) {
  t.m.copy(array, 1, array, 0, 1);
  EXPECT_TRUE(hidden_node_gets_marked());
}

TEST_F(Hiding, AThreadThatExitsHandsOverItsLog) {
  t.on_another_thread([&] { Mutator{t.heap}.store(array, 0, nullptr); });
  EXPECT_TRUE(hidden_node_gets_marked());
}

TEST_F(Hiding, AThreadThatAttachesDuringMarkingLogsAndRemarkReadsItsLogWhileItIsBlocked) {
  std::latch stored{1};
  std::latch remarked{1};
  std::jthread newcomer{[&] {
    Mutator m{t.heap};
    m.store(array, 0, nullptr);
    stored.count_down();
    m.blocking([&] { remarked.wait(); });
  }};
  t.m.blocking([&] { stored.wait(); });
  EXPECT_NO_THROW(EXPECT_TRUE(hidden_node_gets_marked()));
  remarked.count_down();
}

/// An old node whose only reference is in a young one.
struct BehindAYoungNode {
  explicit BehindAYoungNode(TestHeap& t) : young{t.m, t.node(0)} {
    t.m.store(young, &Node::next, t.node(1, Generation::old));
  }
  Root<Node> young;
};

TEST(RootRegions, SurvivorsAreScannedEvenIfPausesComeBeforeTheScan) {
  for (const int pauses : {0, 1, 3}) {
    TestHeap t;
    const BehindAYoungNode graph{t};
    t.start_cycle(Breakpoint::before_root_regions);
    ASSERT_TRUE(t.region_of(graph.young).is(RegionKind::survivor));
    for (int i = 0; i < pauses; ++i) t.m.collect(Collection::young);
    // This overwrites the place that the survivor has left.
    t.list(100'000);
    t.run_to(Breakpoint::before_rebuild);
    EXPECT_TRUE(t.is_marked(t.m.load(graph.young, &Node::next)));
  }
}

TEST(RootRegions, WhatConcurrentStartPromotesIsScanned) {
  TestHeap t{"-XX:MaxTenuringThreshold=0"};
  const BehindAYoungNode graph{t};
  t.start_cycle(Breakpoint::before_rebuild);
  const Ref<Node> old = t.m.load(graph.young, &Node::next);
  ASSERT_EQ(&t.region_of(graph.young), &t.region_of(old)) << "one region has objects on both sides of its TAMS";
  EXPECT_FALSE(t.is_marked(graph.young));
  EXPECT_TRUE(t.is_marked(old));
}

TEST(RootRegions, WhatConcurrentStartFailsToMoveIsScanned) {
  TestHeap t;
  const BehindAYoungNode graph{t};
  const Node* before = graph.young.get();
  t.with_free_regions(0, [&] { t.start_cycle(Breakpoint::before_root_regions); });
  ASSERT_EQ(graph.young.get(), before);
  t.run_to(Breakpoint::before_rebuild);
  EXPECT_TRUE(t.region_of(graph.young).is(RegionKind::old));
  EXPECT_TRUE(t.is_marked(t.m.load(graph.young, &Node::next)));
}

TEST(Marking, ObjectsNewerThanTheSnapshotLiveWithoutAMark) {
  TestHeap t;
  t.node(0, Generation::old);
  t.start_cycle(Breakpoint::before_remark);
  const Root<Node> list{t.m, t.list(50'000, Generation::old)};
  const Root<RefArray<Node>> array{t.m, t.humongous<Field<Node>>()};
  t.run_to(Breakpoint::before_rebuild);
  EXPECT_FALSE(t.is_marked(list) || t.is_marked(array));
  t.finish_cycle();
  EXPECT_TRUE(t.is_list(list, 50'000));
  EXPECT_TRUE(t.region_of(array).is_humongous());
}

void pause_between_steps_of(std::string_view marker) {
  SCOPED_TRACE(marker);
  Settings settings = TestHeap::settings("-Xms16m -Xmx16m -Xmn4m");
  settings.marker = marker;
  TestHeap t{settings};
  constexpr std::size_t length = 6000;
  const Root<RefArray<Node>> array{t.m, t.m.make_array<Field<Node>>(length, Generation::old)};
  for (std::size_t i = 0; i < length; ++i) {
    t.m.store(array, i, t.list(2, i % 2 == 0 ? Generation::old : Generation::young));
  }
  t.start_cycle(Breakpoint::before_marking);
  std::size_t steps = 0;
  for (; t.gc.cycle.step_marking(300); ++steps) {
    t.m.store(array, (2 * steps) + 1, t.list(2));
    t.m.collect(Collection::young);
  }
  EXPECT_GT(steps, 10U);
  t.run_to(Breakpoint::before_rebuild);
  for (std::size_t i = 0; i < length; ++i) {
    ASSERT_TRUE(t.is_list(t.m.load(array, i), 2));
    ASSERT_EQ(t.is_marked(t.m.load(array, i)), i % 2 == 0);
  }
}

TEST(Marking, APauseBetweenAnyTwoStepsMovesNothingThatIsQueued) {
  for (const MarkerEntry& marker : marker_catalog()) pause_between_steps_of(marker.name);
}

/// Puts a new array where a reclaimed one was. Marking has to see it as newer than the snapshot.
void expect_region_is_reusable(TestHeap& t, const Object* reclaimed) {
  const Root<RefArray<Node>> successor{t.m, t.humongous<Field<Node>>()};
  ASSERT_EQ(successor.get(), reclaimed);
  t.run_to(Breakpoint::before_rebuild);
  EXPECT_FALSE(t.is_marked(successor));
  EXPECT_TRUE(t.region_of(successor).is_humongous());
}

TEST(EagerReclaim, MarkingForgetsAnArrayThatIsLoggedOrOnItsStackOrMarked) {
  for (const int marked : {0, 1, 2}) {
    TestHeap t;
    const Root<Node> holder{t.m, t.node(0, Generation::old)};
    t.m.store(holder, &Node::other, t.humongous());
    t.start_cycle(Breakpoint::before_marking);
    const auto count_marks = [&] {
      return (t.is_marked(holder) ? 1 : 0) + (t.is_marked(t.m.load(holder, &Node::other)) ? 1 : 0);
    };
    while (count_marks() < marked) ASSERT_TRUE(t.gc.cycle.step_marking(1));
    ASSERT_EQ(count_marks(), marked);
    const Object* array = t.m.exchange(holder, &Node::other, nullptr).get();
    t.m.collect(Collection::young);
    expect_region_is_reusable(t, array);
  }
}

TEST(EagerReclaim, MarkingForgetsAnArrayThatConcurrentStartItselfReclaims) {
  TestHeap t;
  const Object* array = t.humongous().get();
  t.start_cycle(Breakpoint::before_marking);
  expect_region_is_reusable(t, array);
}

TEST(EagerReclaim, SparesAReferenceArrayThroughWhichMarkingHasYetToGo) {
  TestHeap t;
  Root<RefArray<Node>> array{t.m, t.humongous<Field<Node>>()};
  t.m.store(array, 0, t.node(1, Generation::old));
  t.start_cycle(Breakpoint::before_marking);
  const Root<Node> node{t.m, t.m.load(array, 0)};
  array = nullptr;
  t.m.collect(Collection::young);
  t.run_to(Breakpoint::before_rebuild);
  EXPECT_TRUE(t.is_marked(node));
}

struct LiveSet {
  std::vector<std::uint64_t> bitmap;
  std::size_t overflows = 0;
};

/// Marks a chain of arrays, each with the next one last, so that a depth-first marker piles up their other elements.
LiveSet mark_chain(std::size_t width, const std::string& flags) {
  Settings settings = TestHeap::settings("-XX:-VerifyBeforeGC -XX:-VerifyAfterGC " + flags);
  settings.marker = "prefetch";  // the default one cannot overflow
  TestHeap t{settings};
  Root<RefArray<Object>> chain{t.m};
  for (int link = 0; link < 200; ++link) {
    const Root<RefArray<Object>> array{t.m, t.m.make_array<Field<Object>>(width, Generation::old)};
    for (std::size_t i = 0; i < width; ++i) t.m.store(array, i, t.node(i, Generation::old));
    t.m.store(array, width - 1, chain);
    chain = array;
  }
  t.start_cycle(Breakpoint::before_rebuild);
  LiveSet live;
  const std::size_t words = t.gc.memory.geometry.granule_of(t.region_of(chain).end) / Bitmap::word_bits;
  for (std::size_t word = 0; word < words; ++word) live.bitmap.push_back(t.gc.memory.marks.word(word));
  t.finish_cycle();
  live.overflows = ended_phases(t, CyclePhase::mark).at(0).mark_stack_overflows;
  // A Full GC marks with the same small stack, and the verifier checks its marks.
  t.m.collect(Collection::full);
  return live;
}

TEST(Marking, AStackThatOverflowsGivesTheSameLiveSetAsALargeOne) {
  // Arrays of 500 are long enough to be marked in slices, which need no stack.
  for (const std::size_t width : {200, 500}) {
    const LiveSet roomy = mark_chain(width, "");
    EXPECT_EQ(roomy.overflows, 0U);
    for (const char* flags : {"-XX:MarkStackSize=4096", "-XX:MarkStackSize=4 -XX:ConcGCThreads=2"}) {
      const LiveSet tight = mark_chain(width, flags);
      EXPECT_TRUE(tight.bitmap == roomy.bitmap) << flags;
      EXPECT_TRUE(tight.overflows > 0 || width == 500) << flags;
    }
  }
}

class FullGcAt : public testing::TestWithParam<Breakpoint> {};

TEST_P(FullGcAt, EndsTheCycleAndLeavesNothingOfItBehind) {
  TestHeap t{"-XX:G1HeapWastePercent=0"};
  const Root<Node> list{t.m, t.sparse_list()};
  const BehindAYoungNode graph{t};
  t.start_cycle(GetParam());
  if (GetParam() == Breakpoint::before_marking) t.gc.cycle.step_marking(100);
  // These stores fill barrier logs with references that the Full GC makes stale.
  for (Ref<Node> node = list; node; node = t.m.load(node, &Node::next)) {
    t.m.store(node, &Node::next, t.m.load(node, &Node::next));
  }
  t.m.collect(Collection::full);
  const Root<Node> later{t.m, t.sparse_list()};
  t.m.collect(Collection::young);
  t.finish_cycle();
  t.m.collect(Collection::young);

  const std::vector<PauseEvent> pauses = t.pauses();
  EXPECT_EQ(pauses.at(pauses.size() - 3).sample.kind, PauseKind::full) << "no Remark or Cleanup follows it";
  EXPECT_EQ(t.pauses(PauseKind::normal).size(), 2U) << "and no mixed pause";
  EXPECT_EQ(pauses.back().remset_bytes, 0U);
  EXPECT_TRUE(ended_phases(t, CyclePhase::mark_cycle).at(0).aborted);

  t.m.collect(Collection::concurrent);
  t.run_mixed_phase();
  EXPECT_FALSE(t.pauses(PauseKind::mixed).empty());
  EXPECT_TRUE(t.is_list(list, TestHeap::sparse_length));
  EXPECT_TRUE(t.is_list(later, TestHeap::sparse_length));
  EXPECT_TRUE(t.is_list(graph.young, 2));
}

INSTANTIATE_TEST_SUITE_P(EveryBreakpoint, FullGcAt,
                         testing::Values(Breakpoint::before_root_regions, Breakpoint::before_marking,
                                         Breakpoint::before_remark, Breakpoint::before_rebuild,
                                         Breakpoint::before_cleanup, Breakpoint::before_clearing));

TEST(Cycle, IsUndoneWhenEagerReclaimRemovesItsCause) {
  TestHeap t{"-XX:InitiatingHeapOccupancyPercent=20"};
  const Root<Node> list{t.m, t.list(100, Generation::old)};
  while (t.gc.cycle.begun() == 0) t.m.make_array<std::uint8_t>(3 * mb);
  t.finish_cycle();
  EXPECT_EQ(t.last_pause().sample.kind, PauseKind::concurrent_start);
  EXPECT_EQ(t.last_pause().cause, Cause::humongous);
  EXPECT_EQ(ended_phases(t, CyclePhase::undo_cycle).size(), 1U);
  for (const Region& region : t.gc.memory.regions.committed()) {
    EXPECT_EQ(t.gc.cycle.snapshot().top_at_mark_start(region), region.bottom);
  }
  t.m.collect(Collection::concurrent);
  EXPECT_EQ(t.pauses(PauseKind::remark).size(), 1U);
  EXPECT_TRUE(t.is_list(list, 100));
}

}  // namespace
}  // namespace g1
