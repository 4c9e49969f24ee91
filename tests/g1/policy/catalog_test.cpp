#include "g1/policy/catalog.h"

#include <gmock/gmock.h>

#include "g1/policy/policy.h"
#include "regions/errors.h"
#include "tests/g1/policy/fixtures.h"

namespace g1::policy_test {
namespace {

TEST(PolicyCatalog, AnUnknownNameIsBadInputThatListsTheChoices) {
  const auto refuses = [](const char* message) {
    return testing::ThrowsMessage<BadInput>(testing::HasSubstr(message));
  };
  Settings settings = flags();
  settings.predictor = "oracle";
  EXPECT_THAT([&] { make_policy(settings); }, refuses("unknown predictor 'oracle'; choose from cautious, hotspot"));
  settings.policy = "greedy";
  EXPECT_THAT([&] { make_policy(settings); }, refuses("unknown policy 'greedy'; choose from hotspot"));
}

}  // namespace
}  // namespace g1::policy_test
