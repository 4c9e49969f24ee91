#include "g1/policy/tenuring.h"

#include "tests/g1/policy/fixtures.h"

namespace g1::policy_test {
namespace {

const Occupancy roomy = heap({.committed = 128});

TEST(TenuringRule, PromotesEarlyAsJdk25) {
  EXPECT_EQ(tenuring_from_ages(flags(), roomy, 1, {}).threshold, 15);
  const Tenuring tenuring = tenuring_from_ages(flags(), roomy, 16, {0, 2094472});
  EXPECT_EQ(tenuring.threshold, 1);
  EXPECT_EQ(tenuring.max_survivor_regions, 2);
  EXPECT_EQ(tenuring.desired_survivor_bytes, 1048576);
}

TEST(TenuringRule, TakesTheFirstAgeStrictlyAboveTheDesiredSize) {
  const AgeTable ages{0, mb / 2, mb / 2, 0, 8};
  EXPECT_EQ(tenuring_from_ages(flags(), roomy, 16, ages).threshold, 4);
  EXPECT_EQ(tenuring_from_ages(flags("-XX:TargetSurvivorRatio=25"), roomy, 16, ages).threshold, 2);
  for (const unsigned max : {0, 3}) {
    const Settings settings = flags("-XX:MaxTenuringThreshold=" + std::to_string(max));
    EXPECT_EQ(tenuring_from_ages(settings, roomy, 16, ages).threshold, max);
  }
  EXPECT_EQ(tenuring_from_ages(flags("-XX:MaxTenuringThreshold=16"), roomy, 17, ages).threshold, 16);
}

TEST(TenuringRule, SurvivorSpaceIsLimitedByTheAvailableRegions) {
  const Tenuring tenuring =
      tenuring_from_ages(flags("-XX:SurvivorRatio=2"), heap({.committed = 128, .eden = 16, .old = 109}), 16, {});
  EXPECT_EQ(tenuring.max_survivor_regions, 3);
  EXPECT_EQ(tenuring.desired_survivor_bytes, 4 * mb);
}

}  // namespace
}  // namespace g1::policy_test
