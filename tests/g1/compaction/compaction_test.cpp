#include "g1/compaction/compaction.h"

#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

TEST(Compaction, PacksLiveObjectsAndLeavesNoYoungRegion) {
  for (const char* flags : {"-XX:ParallelGCThreads=1", "-XX:ParallelGCThreads=3 -XX:ObjectAlignmentInBytes=16"}) {
    TestHeap t{flags};
    const Root<Node> old{t.m, t.list(150'000, Generation::old, 112)};
    const Root<Node> young{t.m, t.list(30'000, Generation::young, 112)};
    t.m.collect(Collection::full);
    const Occupancy after = t.last_pause().sample.after;
    EXPECT_EQ(after.used_bytes, 180'000 * t.gc.memory.objects.aligned(sizeof(Node)));
    EXPECT_EQ(after.eden + after.survivor, 0U);
    EXPECT_LE(after.old, 6U);
    EXPECT_TRUE(t.is_list(old, 150'000));
    EXPECT_TRUE(t.is_list(young, 30'000));
  }
}

TEST(Compaction, LeavesNearlyFullRegionsInPlaceUnlessNoGarbageIsTolerated) {
  for (const bool tolerant : {true, false}) {
    TestHeap t{tolerant ? "" : "-XX:MarkSweepDeadRatio=0"};
    t.list(1000, Generation::old);
    const Root<Node> first{t.m, t.node(0, Generation::old)};
    const Root<Node> list{t.m, t.list(100'000, Generation::old)};
    const Node* before = first.get();
    t.m.collect(Collection::full);
    EXPECT_EQ(first.get() == before, tolerant);
    EXPECT_TRUE(t.is_list(list, 100'000));
  }
}

TEST(Compaction, TheLastResortMovesHumongousObjectsToMakeARun) {
  TestHeap t{"-Xms128m -Xmx128m"};
  constexpr std::size_t count = 110;
  const Root<RefArray<Bytes>> arrays{t.m, t.m.make_array<Field<Bytes>>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    t.m.store(arrays, i, t.m.make_array<std::uint8_t>(600 * kb));
    t.m.load(arrays, i)[500 * kb] = static_cast<std::uint8_t>(i);
  }
  for (std::size_t i = 0; i < count; i += 2) t.m.store(arrays, i, nullptr);
  EXPECT_EQ(t.m.make_array<std::uint8_t>(40 * mb)->size(), 40 * mb);
  EXPECT_EQ(t.last_pause().cause, Cause::last_resort);
  for (std::size_t i = 1; i < count; i += 2) EXPECT_EQ(t.m.load(arrays, i)[500 * kb], i);
}

}  // namespace
}  // namespace g1
