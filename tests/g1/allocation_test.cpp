#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

TEST(Allocation, InitialValuesFollowThePausesThatTheAllocationCauses) {
  for (const char* flags : {"", "-XX:-UseTLAB", "-XX:ObjectAlignmentInBytes=16"}) {
    TestHeap t{std::string{"-Xmn2m "} + flags};
    const Root<Node> shared{t.m, t.node(7)};
    Ref<Node> head;
    constexpr std::uint64_t length = 200'000;
    for (std::uint64_t value = length; value-- > 0;) {
      head = t.m.make<Node>(Initial{&Node::next, head}, Initial{&Node::other, shared});
      head->value = value;
    }
    EXPECT_TRUE(t.is_list(head, length));
    for (; head; head = t.m.load(head, &Node::next)) ASSERT_TRUE(t.m.load(head, &Node::other) == shared);
    EXPECT_GE(t.pauses().size(), 2U);
  }
}

TEST(Allocation, ObjectsOfEverySizeAreZeroInMemoryThatWasUsedBefore) {
  TestHeap t{"-Xmn2m"};
  for (std::size_t round = 0; round < 12'000; ++round) {
    const Ref<Node> node = t.m.make<Node>();
    ASSERT_TRUE(node->value == 0 && !t.m.load(node, &Node::next) && !t.m.load(node, &Node::other));
    node->value = ~0ULL;
    const std::size_t length = 1 + (round % 500 == 0 ? round * 20 : round % 1200);
    const std::span bytes{&t.m.make_array<std::uint8_t>(length)[0], length};
    ASSERT_EQ(std::ranges::count(bytes, 0), std::ssize(bytes)) << length;
    std::ranges::fill(bytes, 0xFF);
  }
  EXPECT_GE(t.pauses().size(), 3U);
}

TEST(Allocation, LargeArraysDoNotComeBetweenSmallObjects) {
  TestHeap t;
  const Root<Node> first{t.m, t.node(1)};
  t.m.make_array<std::uint8_t>(1000);
  EXPECT_EQ(t.node(2).get(), first.get() + 1);
}

TEST(Allocation, ArraysOfEverySizeKeepTheirContentsThroughPauses) {
  TestHeap t{"-XX:MaxTenuringThreshold=1"};
  constexpr std::size_t count = 700;
  const Root<RefArray<Bytes>> arrays{t.m, t.m.make_array<Field<Bytes>>(count)};
  const auto byte_at = [](std::size_t length, std::size_t at) { return static_cast<std::uint8_t>(length + (3 * at)); };
  for (std::size_t length = 0; length < count; ++length) {
    const Ref<Bytes> bytes = t.m.make_array<std::uint8_t>(length);
    for (std::size_t at = 0; at < length; ++at) bytes[at] = byte_at(length, at);
    t.m.store(arrays, length, bytes);
  }
  for (int pause = 0; pause < 2; ++pause) t.m.collect(Collection::young);
  for (std::size_t length = 0; length < count; ++length) {
    const Ref<Bytes> bytes = t.m.load(arrays, length);
    ASSERT_EQ(bytes->size(), length);
    for (std::size_t at = 0; at < length; ++at) ASSERT_EQ(bytes[at], byte_at(length, at));
  }
}

}  // namespace
}  // namespace g1
