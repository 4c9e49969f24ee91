// Each test breaks one invariant behind the collector's back, and the next pause has to name it.
#include "g1/verify/verifier.h"

#include <gmock/gmock.h>

#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

auto fails_with(const char* fault) { return testing::ThrowsMessage<VerifyFailed>(testing::HasSubstr(fault)); }

void store_without_barriers(TestHeap& t, Ref<Node> holder, const void* target) {
  reinterpret_cast<Slot*>(&holder->other)->store(t.gc.memory.geometry.encode(target));
}

TEST(Verifier, FindsAReferenceToAnObjectThatHasMoved) {
  TestHeap t;
  const Root<Node> node{t.m, t.node(1)};
  const Node* stale = node.get();
  t.m.collect(Collection::young);
  store_without_barriers(t, node, stale);
  EXPECT_THAT([&] { t.m.collect(Collection::young); }, fails_with("dangling reference"));
  EXPECT_THAT([&] { t.heap.check_verified(); }, fails_with("dangling reference"));
}

TEST(Verifier, FindsARootIntoTheMiddleOfAnObject) {
  TestHeap t;
  const Root<Node> inner{t.m, Ref<Node>{reinterpret_cast<Node*>(&t.node(1)->value)}};
  EXPECT_THAT([&] { t.m.collect(Collection::young); }, fails_with("dangling reference: a root"));
}

TEST(Verifier, FindsAMissingCard) {
  TestHeap t;
  const Root<Node> old{t.m, t.node(0, Generation::old)};
  const Root<Node> young{t.m, t.node(1)};
  store_without_barriers(t, old, young.get());
  EXPECT_THAT([&] { t.m.collect(Collection::young); }, fails_with("missing remembered-set entry"));
}

TEST(Verifier, FindsAMissingEntryInACandidatesRememberedSet) {
  TestHeap t{"-XX:G1HeapWastePercent=0"};
  const Root<Node> sparse{t.m, t.list(20'000, Generation::old, 200)};
  const Root<Node> holder{t.m, t.list(100'000, Generation::old)};
  t.m.collect(Collection::concurrent);
  ASSERT_TRUE(t.gc.memory.remsets.is_complete(t.region_of(sparse).index));
  store_without_barriers(t, holder, sparse.get());
  EXPECT_THAT([&] { t.m.collect(Collection::young); }, fails_with("missing remembered-set entry"));
}

TEST(Verifier, FindsAReachableObjectThatMarkingMissed) {
  TestHeap t;
  const Root<Node> holder{t.m, t.node(0, Generation::old)};
  t.m.store(holder, &Node::other, t.node(1, Generation::old));
  t.start_cycle(Breakpoint::before_marking);
  const Root<Object> hidden{t.m, t.m.load(holder, &Node::other)};
  store_without_barriers(t, holder, nullptr);
  EXPECT_THAT([&] { t.finish_cycle(); }, fails_with("reachable but unmarked"));
}

TEST(Verifier, FindsAMarkThatWasNotCounted) {
  TestHeap t;
  const Node* dead = t.node(0, Generation::old).get();
  t.start_cycle(Breakpoint::before_remark);
  t.gc.memory.marks.claim<Sharing::alone>(t.gc.memory.geometry.granule_of(dead));
  EXPECT_THAT([&] { t.finish_cycle(); }, fails_with("wrong live bytes"));
}

TEST(Verifier, FindsAMarkBetweenCycles) {
  TestHeap t;
  t.gc.memory.marks.claim<Sharing::alone>(12345);
  EXPECT_THAT([&] { t.m.collect(Collection::young); }, fails_with("stale mark"));
}

TEST(Verifier, FindsABrokenHeader) {
  TestHeap t;
  Header{TypeId{999'999}}.store(reinterpret_cast<Address>(t.node(0).get()));
  EXPECT_THAT([&] { t.m.collect(Collection::young); }, fails_with("a header names no type"));
}

TEST(Verifier, FindsAWrongBlockOffset) {
  TestHeap t;
  t.list(1000, Generation::old);
  t.gc.memory.block_offsets.record(t.gc.memory.geometry.base() + 8, 4 * kb);
  EXPECT_THAT([&] { t.m.collect(Collection::young); }, fails_with("a block offset is wrong"));
}

}  // namespace
}  // namespace g1
