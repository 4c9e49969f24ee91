#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

TEST(Mixed, ACycleLeadsToMixedPausesThatReclaimOldGarbage) {
  TestHeap t{"-XX:G1HeapWastePercent=0"};
  const Root<Node> list{t.m, t.list(100'000, Generation::old, 200)};
  const std::size_t before = t.regions(RegionKind::old);
  t.m.collect(Collection::concurrent);
  t.run_mixed_phase();

  std::vector<PauseKind> kinds;
  for (const PauseEvent& pause : t.pauses()) kinds.push_back(pause.sample.kind);
  kinds.erase(std::ranges::unique(kinds).begin(), kinds.end());
  using enum PauseKind;
  EXPECT_EQ(kinds, (std::vector{concurrent_start, remark, cleanup, prepare_mixed, mixed, normal}));
  EXPECT_EQ(before, 22U);
  EXPECT_LE(t.regions(RegionKind::old), 4U);
  EXPECT_TRUE(t.is_list(list, 100'000));
  EXPECT_EQ(t.last_pause().remset_bytes, 0U);
}

TEST(Mixed, RemarkFreesRegionsAndHumongousObjectsThatAreWhollyDead) {
  TestHeap t;
  const Root<Node> list{t.m, t.list(40'000, Generation::old)};
  t.list(200'000, Generation::old);
  t.m.make_array<Field<Node>>(mb);
  t.m.collect(Collection::concurrent);
  const PauseEvent remark = t.pauses(PauseKind::remark).at(0);
  EXPECT_EQ(remark.sample.after.old, 1U);
  EXPECT_EQ(remark.sample.before.humongous, 5U);
  EXPECT_EQ(remark.sample.after.humongous, 0U);
  EXPECT_TRUE(t.is_list(list, 40'000));
}

/// The cards that the first mixed pause scans, with this many live old nodes that have nothing to do with its regions.
std::size_t cards_scanned_beside(std::uint64_t unrelated_nodes) {
  TestHeap t{"-Xms256m -Xmx256m -XX:G1HeapWastePercent=0 -XX:G1MixedGCLiveThresholdPercent=50"};
  const Root<RefArray<Node>> index{t.m, t.m.make_array<Field<Node>>(200'000)};
  const Root<Node> sparse{t.m, t.list(40'000, Generation::old, 200)};
  std::size_t position = 0;
  for (Ref<Node> node = sparse; node; node = t.m.load(node, &Node::next)) t.m.store(index, position++, node);
  const Root<Node> unrelated{t.m, t.list(unrelated_nodes, Generation::old)};
  t.m.collect(Collection::concurrent);
  t.run_mixed_phase();
  return t.pauses(PauseKind::mixed).at(0).sample.evacuation.scanned_cards;
}

TEST(Mixed, UnrelatedOldDataAddsNoCardsToAPause) {
  const std::size_t cards = cards_scanned_beside(300'000);
  EXPECT_GT(cards, 0U);
  EXPECT_EQ(cards_scanned_beside(3'000'000), cards);
}

TEST(Mixed, RefinementMovesDirtyCardsIntoRememberedSets) {
  TestHeap t{"-XX:G1HeapWastePercent=0"};
  const Root<Node> sparse{t.m, t.list(20'000, Generation::old, 200)};
  const Root<Node> holder{t.m, t.list(100'000, Generation::old)};
  t.m.collect(Collection::concurrent);
  const CardSet* set = t.gc.memory.remsets.of(t.region_of(sparse).index);
  ASSERT_NE(set, nullptr);
  const CardIndex card = t.gc.memory.geometry.card_of(&holder->other);
  t.m.store(holder, &Node::other, sparse);
  EXPECT_EQ(t.gc.memory.cards.current()[card], Card::dirty);
  EXPECT_FALSE(set->contains(card));
  t.refine();
  EXPECT_EQ(t.gc.memory.cards.current()[card], Card::clean);
  EXPECT_TRUE(set->contains(card));
  t.run_mixed_phase();
  EXPECT_TRUE(t.m.load(holder, &Node::other) == sparse);
}

TEST(Mixed, RememberedSetsStayUnderFivePercentOfTheHeapWhenEverythingPointsEverywhere) {
  TestHeap t{
      "-Xms256m -Xmx256m -XX:G1HeapWastePercent=0 -XX:G1OldCSetGroupSize=1 -XX:G1MixedGCCountTarget=1000 "
      "-XX:-VerifyBeforeGC -XX:-VerifyAfterGC"};
  constexpr std::size_t count = 440'000;
  const Root<RefArray<Node>> nodes{t.m, t.m.make_array<Field<Node>>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    t.m.store(nodes, i, t.node(i, Generation::old));
    t.m.make_array<std::uint8_t>(476, Generation::old);
  }
  const auto partner = [](std::size_t i) { return i * 104'729 % count; };
  for (std::size_t i = 0; i < count; ++i) t.m.store(t.m.load(nodes, i), &Node::next, t.m.load(nodes, partner(i)));
  t.m.collect(Collection::concurrent);
  for (int pause = 0; pause < 6; ++pause) t.m.collect(Collection::young);
  const std::size_t peak = t.gc.memory.remsets.budget().peak();
  EXPECT_GT(peak, 256 * mb / 100 * 3) << "the sets reached their budget and had to coarsen";
  EXPECT_LT(peak, 256 * mb / 20);
  for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(t.m.load(t.m.load(nodes, i), &Node::next)->value, partner(i));
}

}  // namespace
}  // namespace g1
