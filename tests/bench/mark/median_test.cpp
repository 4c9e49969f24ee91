#include "bench/mark/median.h"

#include <gmock/gmock.h>

#include <numeric>

namespace g1 {
namespace {

using testing::DoubleNear;
using testing::FieldsAre;

MedianEstimate of_ranks(std::size_t count) {
  std::vector<double> samples(count);
  std::iota(samples.rbegin(), samples.rend(), 1);
  return estimate_median(samples);
}

TEST(Median, HasTheIntervalOfTheSignTest) {
  EXPECT_THAT(of_ranks(6), FieldsAre(3.5, 1, 6, DoubleNear(1 - (2.0 / 64), 1e-9)));
  EXPECT_THAT(of_ranks(9), FieldsAre(5, 2, 8, DoubleNear(1 - (20.0 / 512), 1e-9)));
  EXPECT_THAT(of_ranks(100), FieldsAre(50.5, 40, 61, DoubleNear(0.9648, 1e-4)));
  EXPECT_THAT(of_ranks(10'000), FieldsAre(5000.5, 4902, 5099, DoubleNear(0.951, 1e-3)));
}

TEST(Median, OwnsUpToLessConfidenceWithFewSamples) {
  EXPECT_THAT(of_ranks(1), FieldsAre(1, 1, 1, DoubleNear(0, 1e-9)));
  EXPECT_THAT(of_ranks(3), FieldsAre(2, 1, 3, DoubleNear(0.75, 1e-9)));
}

}  // namespace
}  // namespace g1
