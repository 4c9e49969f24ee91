#include "concurrent/marker_choice.h"

#include <gmock/gmock.h>

#include "regions/errors.h"

namespace g1 {
namespace {

MarkerOptions options_of(std::string_view marker, const std::vector<std::string>& assignments) {
  return choose_marker(find_marker(marker), assignments).options;
}

TEST(MarkerChoice, ParametersHaveDefaultsAndTheLastAssignmentWins) {
  EXPECT_EQ(options_of("packets", {"lookahead=1", "lookahead=0"}),
            (MarkerOptions{{"lookahead", 0}, {"packet_size", 512}}));
  EXPECT_EQ(options_of("finger", {}), MarkerOptions{});
}

TEST(MarkerChoice, ABadAssignmentIsRefusedWithItsCause) {
  const std::vector<std::array<std::string, 3>> cases{
      {"prefetch", "depth", "NAME=VALUE"},     {"prefetch", "dept=4", "choose from depth"},
      {"prefetch", "depth=", "from 1 to 128"}, {"prefetch", "depth=0", "not '0'"},
      {"prefetch", "depth=129", "not '129'"},  {"prefetch", "depth=-1", "not '-1'"},
      {"prefetch", "depth=8x", "not '8x'"},    {"spans", "span_bytes=3000", "power of two"},
      {"finger", "depth=4", "has no options"}};
  for (const std::array<std::string, 3>& row : cases) {
    EXPECT_THAT([&] { options_of(row[0], {row[1]}); }, testing::ThrowsMessage<BadInput>(testing::HasSubstr(row[2])));
  }
}

}  // namespace
}  // namespace g1
