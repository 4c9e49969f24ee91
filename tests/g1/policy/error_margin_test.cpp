#include "g1/policy/error_margin.h"

#include <gtest/gtest.h>

namespace g1 {
namespace {

void add_errors(ErrorMargin& margin, std::size_t count, double error) {
  while (count-- > 0) margin.add(error);
}

TEST(ErrorMargin, StartsWideAndNeverFallsToOne) {
  ErrorMargin margin;
  EXPECT_DOUBLE_EQ(margin.factor(), 2.2);
  add_errors(margin, 999, 0.5);
  EXPECT_DOUBLE_EQ(margin.factor(), 1.201);
}

TEST(ErrorMargin, IgnoresOneOutlierButRemembersTwoForAWindow) {
  ErrorMargin margin;
  add_errors(margin, 999, 1);
  margin.add(9);
  EXPECT_NEAR(margin.factor(), 1.2, 0.01);
  margin.add(2);
  add_errors(margin, ErrorMargin::window - 2, 1);
  EXPECT_NEAR(margin.factor(), 2.4, 0.01);
  margin.add(1);
  EXPECT_NEAR(margin.factor(), 1.2, 0.01);
}

}  // namespace
}  // namespace g1
