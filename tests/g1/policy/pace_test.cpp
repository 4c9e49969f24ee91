#include "g1/policy/pace.h"

#include "tests/g1/policy/fixtures.h"

namespace g1::policy_test {
namespace {

/// The goal leaves 40 ms for cards and eden, of which each region costs an eighth. A table of dirty cards may cost 4.1.
Pace pace(std::size_t eden, CardBacklog cards, const std::string& more = "") {
  return choose_pace(flags("-XX:MaxGCPauseMillis=41 " + more), RoundPredictor{},
                     heap({.committed = 1000, .eden = eden}), {}, cards);
}

TEST(Pace, EdenGivesWayToYoungCardsDownToTheFloorOrWhatIsTaken) {
  EXPECT_EQ(pace(10, {}).eden_regions, 320);
  EXPECT_EQ(pace(10, {.young = 10'000}).eden_regions, 232);
  EXPECT_EQ(pace(10, {.young = 100'000}).eden_regions, 50);
  EXPECT_EQ(pace(70, {.young = 100'000}).eden_regions, 70);
}

TEST(Pace, EdenGivesWayToTwoTablesOfDirtyCardsAndMutatorsRefineTheRest) {
  EXPECT_EQ(pace(10, {.dirty = 2000}).eden_regions, 304);
  const Pace behind = pace(10, {.dirty = 100'000});
  EXPECT_EQ(behind.eden_regions, 254);
  EXPECT_NEAR(static_cast<double>(behind.tolerated_dirty_cards), 8250, 1);
}

TEST(Pace, TimeThatEdenCannotUseIsLeftToDirtyCards) {
  EXPECT_NEAR(static_cast<double>(pace(10, {}, "-XX:G1MaxNewSizePercent=8").tolerated_dirty_cards), 30'000, 1);
}

TEST(Pace, OneTableIsToleratedEvenIfThePauseWillOverrun) {
  EXPECT_NEAR(static_cast<double>(pace(10, {.young = 100'000}).tolerated_dirty_cards), 4100, 1);
}

TEST(Pace, CarriedCardsHaveUntilEdenIsFull) {
  const auto grace = [](std::size_t eden) {
    return pace(eden, {.carried = 32'000}).tolerated_dirty_cards - pace(eden, {}).tolerated_dirty_cards;
  };
  EXPECT_NEAR(static_cast<double>(grace(80)), 24'000, 1);
  EXPECT_EQ(grace(320), 0);
}

TEST(Pace, WithoutRefinementEveryCardComesOutOfEden) {
  const Pace alone = pace(10, {.dirty = 20'000}, "-XX:G1ConcRefinementThreads=0");
  EXPECT_EQ(alone.eden_regions, 160);
  EXPECT_EQ(alone.tolerated_dirty_cards, SIZE_MAX);
}

}  // namespace
}  // namespace g1::policy_test
