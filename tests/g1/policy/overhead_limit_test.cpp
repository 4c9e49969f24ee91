#include "g1/policy/overhead_limit.h"

#include "tests/g1/policy/fixtures.h"

namespace g1::policy_test {
namespace {

struct OverheadRule : testing::Test {
  bool exceeded_after(int pauses, PauseKind kind = PauseKind::full, std::size_t free = 1, double share = 0.99) {
    PauseSample pause = pause_of(kind);
    pause.after.old = pause.after.max - free;
    for (int i = 0; i < pauses; ++i) limit.observe(settings, pause, share);
    return limit.exceeded();
  }

  Settings settings = flags();
  OverheadLimit limit;
};

TEST_F(OverheadRule, FiresAtTheFifthFutileFullGcAndThenCountsAgain) {
  EXPECT_FALSE(exceeded_after(4));
  EXPECT_FALSE(exceeded_after(9, PauseKind::normal));
  EXPECT_TRUE(exceeded_after(1));
  EXPECT_FALSE(exceeded_after(1));
  EXPECT_TRUE(exceeded_after(4));
}

TEST_F(OverheadRule, AnyProgressRestartsTheCount) {
  EXPECT_FALSE(exceeded_after(4));
  EXPECT_FALSE(exceeded_after(1, PauseKind::full, 2));
  EXPECT_FALSE(exceeded_after(4));
  EXPECT_FALSE(exceeded_after(1, PauseKind::normal, 1, 0.97));
  EXPECT_FALSE(exceeded_after(4));
  EXPECT_TRUE(exceeded_after(1));
}

TEST_F(OverheadRule, FollowsItsFlags) {
  settings = flags("-XX:-UseGCOverheadLimit");
  EXPECT_FALSE(exceeded_after(5));
  settings = flags("-XX:GCTimeLimit=50 -XX:GCHeapFreeLimit=20");
  EXPECT_TRUE(exceeded_after(5, PauseKind::full, 19, 0.5));
}

}  // namespace
}  // namespace g1::policy_test
