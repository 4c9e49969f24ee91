#include "regions/card_table.h"

#include <gtest/gtest.h>

#include "regions/heap_memory.h"

namespace g1 {
namespace {

TEST(CardTable, OnlyReferencesFromOldIntoAnotherRememberedRegionNeedACard) {
  HeapMemory memory{{8 * mb, mb, 8, {}}};
  const Region& old = *memory.regions.take(RegionKind::old);
  const Region& candidate = *memory.regions.take(RegionKind::old);
  const Region& eden = *memory.regions.take(RegionKind::eden);
  memory.remsets.track({{candidate.index}}, false);
  const auto needed = [&](const Region& from, const Region* to) {
    return card_needed(memory.geometry, memory.regions.tags(), *reinterpret_cast<Slot*>(from.bottom),
                       memory.geometry.encode(to != nullptr ? to->bottom : nullptr));
  };
  EXPECT_EQ(needed(old, &eden), Card::young);
  EXPECT_EQ(needed(old, &candidate), Card::dirty);
  EXPECT_EQ(needed(candidate, &old), Card::clean);
  EXPECT_EQ(needed(candidate, &candidate), Card::clean);
  EXPECT_EQ(needed(eden, &candidate), Card::clean);
  memory.remsets.track({{old.index}}, false);
  EXPECT_EQ(needed(candidate, nullptr), Card::clean) << "null is not a reference into region 0";
}

TEST(CardTable, TheQuickFilterAsksForExactlyTheCleanCardsOfOldHoldersOfRememberedTargets) {
  const std::array<unsigned, 3> tags{0, Tag::young, Tag::tracked};
  for (const unsigned holder : tags) {
    for (const unsigned target : tags) {
      for (const Card card : {Card::clean, Card::young, Card::dirty}) {
        EXPECT_EQ(may_need_mark(holder, target, card), holder != Tag::young && target != 0 && card == Card::clean);
      }
    }
  }
}

TEST(CardTable, MovingARegionKeepsTheMarksOfBothTables) {
  HeapMemory memory{{8 * mb, mb, 8, {}}};
  CardTable& from = memory.cards.retired();
  CardTable& to = memory.cards.current();
  constexpr RegionIndex region{1};
  EXPECT_TRUE(from.mark(CardIndex{2048}, region, Card::dirty));
  EXPECT_FALSE(from.mark(CardIndex{2048}, region, Card::young));
  EXPECT_TRUE(to.mark(CardIndex{4095}, region, Card::young));
  from.move_to(to, region);
  EXPECT_FALSE(from.has_marks(region));
  EXPECT_EQ(from[CardIndex{2048}], Card::clean);
  EXPECT_EQ(to[CardIndex{2048}], Card::dirty);
  EXPECT_EQ(to[CardIndex{4095}], Card::young);
}

}  // namespace
}  // namespace g1
