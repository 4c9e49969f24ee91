#include "g1/policy/eden_survival.h"

#include <vector>

#include "tests/g1/policy/fixtures.h"

namespace g1::policy_test {
namespace {

TEST(EdenSurvival, StartsFromTheSeed) { EXPECT_DOUBLE_EQ((EdenSurvival{1000, 50}.live_bytes(10)), 4000); }

TEST(EdenSurvival, RanksFromTheNewestRegionAndExtendsTheOldest) {
  EdenSurvival survival{1000, 50};
  for (int pause = 0; pause < 100; ++pause) survival.observe(std::vector<std::size_t>{10, 100, 900});
  EXPECT_EQ(survival.live_bytes(0), 0);
  EXPECT_NEAR(survival.live_bytes(1), 900, 0.01);
  EXPECT_NEAR(survival.live_bytes(3), 1010, 0.01);
  EXPECT_NEAR(survival.live_bytes(13), 1110, 0.01);
}

TEST(EdenSurvival, ASmallEdenCorrectsTheRanksBeyondIt) {
  EdenSurvival survival{1000, 50};
  survival.observe(std::vector<std::size_t>(8, 1000));
  EXPECT_DOUBLE_EQ(survival.live_bytes(8), 8000) << "no more than everything survives";
  for (int pause = 0; pause < 100; ++pause) survival.observe(std::vector<std::size_t>{0});
  EXPECT_NEAR(survival.live_bytes(8), 0, 0.01);
}

}  // namespace
}  // namespace g1::policy_test
