#include "g1/policy/candidates.h"

#include <vector>

#include "tests/g1/policy/fixtures.h"

namespace g1::policy_test {
namespace {

using Groups = std::vector<std::vector<std::size_t>>;

CandidateChoice select(const std::string& more, const std::vector<MarkedRegion>& regions, std::size_t committed = 100) {
  return select_candidates(flags(more), RoundPredictor{}, heap({.committed = committed}), regions);
}

std::vector<MarkedRegion> equal_regions(std::size_t count, std::size_t garbage_bytes) {
  std::vector<MarkedRegion> regions(count);
  for (std::size_t index = 0; index < count; ++index) regions[index] = {index, mb - garbage_bytes, 0};
  return regions;
}

TEST(CandidateSelection, TheLivenessThresholdIsStrict) {
  const std::vector<MarkedRegion> regions{{7, 891289, 0}, {9, 891288, 0}};
  const CandidateChoice choice = select("", regions);
  EXPECT_EQ(choice.groups, Groups{{9}});
  EXPECT_EQ(choice.considered_regions, 2);
  EXPECT_EQ(choice.qualified_regions, 1);
  EXPECT_TRUE(select("-XX:G1MixedGCLiveThresholdPercent=0", regions).groups.empty());
}

TEST(CandidateSelection, IncomingReferencesCanOutweighGarbage) {
  const std::vector<MarkedRegion> regions{{1, mb / 8, 9000}, {2, mb / 2, 0}, {3, mb / 4, 0}};
  EXPECT_EQ(select("-XX:G1HeapWastePercent=0 -XX:G1MixedGCCountTarget=0", regions).groups, (Groups{{3, 2, 1}}));
}

TEST(CandidateSelection, PrunesAndGroupsAsJdk25) {
  const CandidateChoice choice = select("", equal_regions(33, 280'000), 89);
  EXPECT_EQ(choice.allowed_waste_bytes, 4666163);
  EXPECT_EQ(choice.pruned_regions, 16);
  EXPECT_EQ(choice.pruned_bytes, 16 * 280'000);
  EXPECT_EQ(choice.groups, (Groups{{0, 1, 2}, {3, 4, 5, 6, 7}, {8, 9, 10, 11, 12}, {13, 14, 15, 16}}));
}

TEST(CandidateSelection, PruningStopsAtTheFirstRegionOverTheAllowance) {
  const std::vector<MarkedRegion> regions{{0, 0, 0}, {1, 3 * mb / 4, 0}, {2, mb / 8, 50'000}, {3, mb / 2, 90'000}};
  EXPECT_EQ(select("-XX:G1HeapWastePercent=1", regions).groups, (Groups{{0}, {1, 2}}));
}

TEST(CandidateSelection, PruningKeepsOnePausesMinimum) {
  EXPECT_EQ(select("-XX:G1HeapWastePercent=100", equal_regions(17, mb / 2)).groups, (Groups{{0}, {1, 2}}));
}

TEST(CandidateSelection, GroupsAreOrderedAgainByTheirCards) {
  const std::vector<GroupFacts> groups{{5, mb, 80'000}, {5, 4 * mb, 0}, {2, mb / 2, 100}};
  EXPECT_EQ(efficiency_order(RoundPredictor{}, heap({.committed = 100}), groups), (std::vector<std::size_t>{2, 1, 0}));
}

}  // namespace
}  // namespace g1::policy_test
