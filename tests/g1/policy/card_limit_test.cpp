#include "g1/policy/card_limit.h"

#include "tests/g1/policy/fixtures.h"

namespace g1::policy_test {
namespace {

std::size_t limit_after(std::size_t cards, double ms, std::size_t limit, const std::string& more = "") {
  EvacuationCosts work;
  work.pending_cards = cards;
  work.cards_ms = ms;
  return next_card_limit(flags(more), work, limit);
}

TEST(CardLimit, FollowsTheMeasuredRateAsJdk25) {
  EXPECT_EQ(limit_after(357, 0.12, no_card_limit), no_card_limit);
  // Its log rounds the times.
  EXPECT_NEAR(static_cast<double>(limit_after(3875, 1.11, no_card_limit)), 69783, 300);
  EXPECT_NEAR(static_cast<double>(limit_after(8974, 2.09, 69783)), 77800, 300);
}

TEST(CardLimit, StaysInRangeAtExtremes) {
  EXPECT_EQ(limit_after(4000, 1, no_card_limit, "-XX:G1RSetUpdatingPauseTimePercent=0"), 2 * 256);
  EXPECT_EQ(limit_after(SIZE_MAX / 2, 1, 1000), no_card_limit);
  EXPECT_EQ(limit_after(4000, 0, 1000), 1000);
}

}  // namespace
}  // namespace g1::policy_test
