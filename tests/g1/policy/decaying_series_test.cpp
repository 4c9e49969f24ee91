#include "g1/policy/decaying_series.h"

#include "tests/g1/policy/fixtures.h"

namespace g1::policy_test {
namespace {

TEST(DecayingSeries, OneSamplePredictsTwiceItsValue) {
  DecayingSeries series{50};
  EXPECT_EQ(series.predict(), 0);
  series.add(39.675);
  EXPECT_DOUBLE_EQ(series.predict(), 79.35);
}

TEST(DecayingSeries, PredictsAllocationRatesAsJdk25) {
  DecayingSeries series{50, 0.05};
  series.add(0);
  series.add(594158386.36);
  EXPECT_NEAR(series.predict(), 94454828.38, 0.01);
  series.add(1279524800.20);
  EXPECT_NEAR(series.predict(), 242304744.83, 0.01);
  series.add(725980672.04);
  EXPECT_NEAR(series.predict(), 285675248.73, 0.01);
}

TEST(DecayingSeries, DecaysAllTheWayToZero) {
  DecayingSeries series{50};
  series.add(1);
  for (int i = 0; i < 1000; ++i) series.add(0);
  EXPECT_EQ(series.predict(), 0);
}

TEST(DecayingSeries, FullConfidenceLeavesTheMean) {
  DecayingSeries series{100};
  series.add(10);
  series.add(20);
  EXPECT_DOUBLE_EQ(series.predict(), 13);
}

}  // namespace
}  // namespace g1::policy_test
