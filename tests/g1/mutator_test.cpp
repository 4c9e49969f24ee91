#include "g1/mutator.h"

#include <latch>
#include <thread>

#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

TEST(Mutator, ObjectsHaveTheSizesOfCompactJavaObjects) {
  for (const std::size_t alignment : {8, 16}) {
    TestHeap t{"-XX:ObjectAlignmentInBytes=" + std::to_string(alignment)};
    const auto bytes_of = [&](Ref<Object> object) {
      return t.gc.memory.objects.shape_of(reinterpret_cast<Address>(object.get())).bytes;
    };
    EXPECT_EQ(bytes_of(t.m.make<Node>()), align_up(24, alignment));
    EXPECT_EQ(bytes_of(t.m.make_array<std::uint8_t>(4)), 16U);
    EXPECT_EQ(bytes_of(t.m.make_array<std::uint8_t>(5)), align_up(24, alignment));
    EXPECT_EQ(bytes_of(t.m.make_array<double>(2)), 32U);
    EXPECT_EQ(bytes_of(t.m.make_array<Field<Node>>(5)), 32U);
  }
}

TEST(Mutator, NewArraysAreZerosEvenInMemoryThatWasUsedBefore) {
  TestHeap t{"-Xms16m -Xmx16m -Xmn4m"};
  for (int round = 0; round < 30; ++round) {
    for (const std::size_t length : {std::size_t{1}, 3 * kb, 100 * kb, 300 * kb, (2 * mb) + 5}) {
      const Ref<Bytes> bytes =
          t.m.make_array<std::uint8_t>(length, round % 3 == 0 ? Generation::old : Generation::young);
      ASSERT_EQ(bytes->size(), length);
      const std::span elements{&bytes[0], length};
      ASSERT_TRUE(std::ranges::all_of(elements, [](std::uint8_t byte) { return byte == 0; }));
      std::ranges::fill(elements, 0xFF);
    }
  }
}

TEST(Mutator, AnObjectIsHumongousOnlyAboveHalfARegion) {
  TestHeap t;
  EXPECT_TRUE(t.region_of(t.m.make_array<std::uint8_t>((mb / 2) - 12)).is(RegionKind::eden));
  EXPECT_TRUE(t.region_of(t.m.make_array<std::uint8_t>((mb / 2) - 11)).is(RegionKind::humongous_start));
  EXPECT_TRUE(t.region_of(t.m.make<Node>(Generation::old)).is(RegionKind::old));
}

TEST(Mutator, RootsAndGlobalsFollowTheirObjects) {
  TestHeap t;
  const Root<Node> root{t.m, t.list(100)};
  Global<Node> global{t.heap};
  global = t.list(50);
  for (const Collection collection : {Collection::young, Collection::concurrent, Collection::full}) {
    const Node* before = root.get();
    t.m.collect(collection);
    EXPECT_TRUE(collection == Collection::full || root.get() != before);
    EXPECT_TRUE(t.is_list(root, 100));
    EXPECT_TRUE(t.is_list(global, 50));
  }
}

TEST(Mutator, TheHolderOfAStoreMayMoveWhileTheValueIsMade) {
  TestHeap t;
  const Root<Node> holder{t.m, t.node(0)};
  t.m.store(holder, &Node::other, t.list(1'000'000));
  EXPECT_FALSE(t.pauses().empty());
  EXPECT_TRUE(t.is_list(t.m.load(holder, &Node::other).as<Node>(), 1'000'000));
}

TEST(Mutator, AtomicStoresReportWhatTheyFound) {
  TestHeap t;
  const Root<Node> holder{t.m, t.node(0, Generation::old)};
  const Root<Node> first{t.m, t.node(1)};
  EXPECT_FALSE(t.m.compare_exchange(holder, &Node::next, first, first));
  EXPECT_TRUE(t.m.compare_exchange(holder, &Node::next, nullptr, first));
  t.m.collect(Collection::young);
  EXPECT_EQ(t.m.exchange(holder, &Node::next, t.node(2))->value, 1U);
  t.m.collect(Collection::young);
  EXPECT_EQ(t.m.load(holder, &Node::next)->value, 2U);
}

TEST(Mutator, CopiesOverlappingRangesInBothDirections) {
  constexpr std::size_t length = 30'000;
  for (const auto& [from, to] : {std::pair<std::size_t, std::size_t>{0, 7}, {7, 0}}) {
    TestHeap t;
    const Root<RefArray<Node>> nodes{t.m, t.m.make_array<Field<Node>>(length, Generation::old)};
    const Root<Array<std::uint64_t>> numbers{t.m, t.m.make_array<std::uint64_t>(length)};
    for (std::size_t i = 0; i < length; ++i) {
      t.m.store(nodes, i, t.node(i));
      numbers[i] = i;
    }
    t.m.copy(nodes, from, nodes, to, length - 7);
    t.m.copy(numbers, from, numbers, to, length - 7);
    t.m.collect(Collection::young);
    for (std::size_t i = 0; i < length - 7; ++i) {
      ASSERT_EQ(t.m.load(nodes, to + i)->value, from + i);
      ASSERT_EQ(numbers[to + i], from + i);
    }
    EXPECT_THROW(t.m.copy(nodes, from, nodes, to, length - 6), std::out_of_range);
  }
}

TEST(Mutator, ABlockedThreadsRootsAreUpdatedWithoutIt) {
  TestHeap t;
  std::latch blocked{1};
  std::latch collected{1};
  std::jthread sleeper{[&] {
    Mutator m{t.heap};
    const Root<Node> node{m, m.make<Node>()};
    node->value = 42;
    const Node* before = node.get();
    m.blocking([&] {
      blocked.count_down();
      collected.wait();
    });
    EXPECT_NE(node.get(), before);
    EXPECT_EQ(node->value, 42U);
  }};
  t.m.blocking([&] { blocked.wait(); });
  t.m.collect(Collection::young);
  collected.count_down();
  t.m.blocking([&] { sleeper.join(); });
}

TEST(Mutator, TheHeapIsUsableAfterRunningOutOfMemory) {
  TestHeap t{"-Xms8m -Xmx8m -Xmn2m"};
  const Root<Node> kept{t.m, t.list(1000)};
  for (int round = 0; round < 2; ++round) {
    EXPECT_THROW(t.list(1'000'000), OutOfMemory);
    EXPECT_THROW(t.m.make_array<std::uint8_t>(8 * mb), OutOfMemory);
    EXPECT_THROW(t.m.make_array<double>(std::size_t{1} << 61U), OutOfMemory);
    EXPECT_TRUE(t.is_list(t.list(100'000), 100'000));
  }
  EXPECT_TRUE(t.is_list(kept, 1000));
}

TEST(Mutator, ExplicitCollectionFollowsItsFlags) {
  const auto kinds_after_collect = [](const std::string& flags) {
    TestHeap t{flags};
    t.m.collect();
    std::vector<PauseKind> kinds;
    for (const PauseEvent& pause : t.pauses()) kinds.push_back(pause.sample.kind);
    return kinds;
  };
  using enum PauseKind;
  EXPECT_EQ(kinds_after_collect(""), std::vector{full});
  EXPECT_EQ(kinds_after_collect("-XX:+ExplicitGCInvokesConcurrent"), (std::vector{concurrent_start, remark, cleanup}));
  EXPECT_TRUE(kinds_after_collect("-XX:+DisableExplicitGC").empty());
}

#ifdef G1LAB_CHECKED
struct Forgetful : Object {
  Field<Node> listed, unlisted;
  static constexpr References references{&Forgetful::listed};
};

void use_a_ref_after_a_safepoint() {
  TestHeap t;
  const Ref<Node> stale = t.node(1);
  t.node(2);
  stale->value = 3;
}

void store_to_an_unlisted_field() {
  TestHeap t;
  t.m.store(t.m.make<Forgetful>(), &Forgetful::unlisted, nullptr);
}

TEST(MutatorDeathTest, ACheckedBuildCatchesMisuse) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(use_a_ref_after_a_safepoint(), "a Ref is not held across a safepoint");
  EXPECT_DEATH(store_to_an_unlisted_field(), "lists every Field");
}
#endif

}  // namespace
}  // namespace g1
