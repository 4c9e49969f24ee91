#include "g1/policy/young_size.h"

#include "tests/g1/policy/fixtures.h"

namespace g1::policy_test {
namespace {

struct YoungSizing : testing::Test {
  YoungSize size(const std::string& more) const { return choose_young_size(flags(more), predictor, now, next); }

  RoundPredictor predictor;
  Occupancy now = heap({.committed = 1000, .survivor = 10});
  NextPause next;
};

TEST_F(YoungSizing, TakesTheLargestEdenThatMeetsTheGoal) {
  const YoungSize young = size("-XX:MaxGCPauseMillis=21");
  EXPECT_EQ(young.eden_regions, 160);
  EXPECT_EQ(young.base_ms, 1);
  EXPECT_EQ(young.predicted_ms, 21);
  EXPECT_EQ(young.reason, "the most that meets the pause goal");
}

TEST_F(YoungSizing, CardsAndOldRegionsComeOutOfTheGoal) {
  predictor.cards = 4000;
  next.old_regions_ms = 6;
  EXPECT_EQ(size("-XX:MaxGCPauseMillis=21").eden_regions, 80);
}

TEST_F(YoungSizing, TheBoundsBeatTheGoalAndIncludeSurvivors) {
  EXPECT_EQ(size("-XX:MaxGCPauseMillis=1").eden_regions, 40);
  EXPECT_EQ(size("-XX:MaxGCPauseMillis=1 -XX:G1NewSizePercent=0").eden_regions, 1);
  EXPECT_EQ(size("-XX:MaxGCPauseMillis=4294967294").eden_regions, 590);
}

TEST_F(YoungSizing, LeavesRoomForSurvivors) {
  predictor.survival = 1;
  const YoungSize young = size("-XX:MaxGCPauseMillis=10000");
  EXPECT_EQ(young.eden_regions, 309) << "309 + 2.2 x 309 of 990 free regions";
  EXPECT_EQ(young.reason, "the most that leaves room for its survivors");
}

TEST_F(YoungSizing, ThePauseIntervalBeatsTheGoal) {
  predictor.regions_per_ms = 2.5;
  next.earliest_in_ms = 99;
  EXPECT_EQ(size("-XX:MaxGCPauseMillis=21").eden_regions, 248);
  next.earliest_in_ms = 1e19;
  EXPECT_EQ(size("-XX:MaxGCPauseMillis=21").eden_regions, 590);
}

TEST_F(YoungSizing, AFixedSizeIgnoresTheGoal) { EXPECT_EQ(size("-Xmn128m -XX:MaxGCPauseMillis=1").eden_regions, 118); }

TEST_F(YoungSizing, UsesAtMostHalfTheReserve) {
  for (const auto& [free, eden] : {std::pair{300, 190}, {200, 150}, {100, 50}, {20, 20}, {0, 1}}) {
    now.old = 990 - free;
    const YoungSize young = size("-Xmn200m");
    EXPECT_EQ(young.eden_regions, eden) << free << " free regions";
    EXPECT_EQ(young.desired_regions, 200);
  }
}

}  // namespace
}  // namespace g1::policy_test
