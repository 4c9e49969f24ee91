#include "g1/policy/young_bounds.h"

#include <tuple>

#include "tests/g1/policy/fixtures.h"

namespace g1::policy_test {
namespace {

std::tuple<std::size_t, std::size_t, bool> bounds_of(const std::string& more, std::size_t committed = 200) {
  const YoungBounds bounds = young_bounds(flags(more), heap({.max = 1024, .committed = committed}));
  return {bounds.min, bounds.max, bounds.fixed};
}

TEST(YoungBounds, AreSharesOfTheCommittedHeap) {
  EXPECT_EQ(bounds_of(""), std::tuple(10, 120, false));
  EXPECT_EQ(bounds_of("", 16), std::tuple(1, 9, false));
  EXPECT_EQ(bounds_of("-XX:G1NewSizePercent=0 -XX:G1MaxNewSizePercent=0"), std::tuple(1, 1, false));
}

TEST(YoungBounds, AGivenSizeBeatsADerivedOne) {
  EXPECT_EQ(bounds_of("-XX:NewSize=150m"), std::tuple(150, 150, false));
  EXPECT_EQ(bounds_of("-XX:MaxNewSize=4m"), std::tuple(4, 4, false));
  EXPECT_EQ(bounds_of("-XX:NewSize=20m -XX:MaxNewSize=30m"), std::tuple(20, 30, false));
}

TEST(YoungBounds, XmnAndNewRatioFixTheSize) {
  EXPECT_EQ(bounds_of("-Xmn16m"), std::tuple(16, 16, true));
  EXPECT_EQ(bounds_of("-XX:NewRatio=3"), std::tuple(50, 50, true));
  EXPECT_EQ(bounds_of("-XX:NewRatio=0"), std::tuple(200, 200, true));
  EXPECT_EQ(bounds_of("-XX:NewRatio=4294967294"), std::tuple(1, 1, true));
  EXPECT_EQ(bounds_of("-XX:NewRatio=3 -XX:MaxNewSize=30m"), std::tuple(10, 30, false));
}

}  // namespace
}  // namespace g1::policy_test
