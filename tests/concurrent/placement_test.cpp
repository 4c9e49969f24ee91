#include "concurrent/placement.h"

#include <gmock/gmock.h>

#include "concurrent/topology.h"
#include "regions/errors.h"

namespace g1 {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

CpuList pause_cpus(const std::string& machine, BindPolicy policy, unsigned workers, const CpuList& allowed = {}) {
  return place(Topology::synthetic(machine, allowed), policy, {.pause = workers}).pause;
}

TEST(Placement, CompactFillsAPackageAndScatterAlternates) {
  EXPECT_THAT(pause_cpus("pack:2 core:3 pu:1", BindPolicy::compact, 4), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(pause_cpus("pack:2 core:3 pu:1", BindPolicy::scatter, 4), ElementsAre(0, 3, 1, 4));
}

TEST(Placement, WholeCoresComeBeforeTheirSiblings) {
  EXPECT_THAT(pause_cpus("pack:2 core:2 pu:2", BindPolicy::compact, 8), ElementsAre(0, 2, 4, 6, 1, 3, 5, 7));
  EXPECT_THAT(pause_cpus("pack:2 core:2 pu:2", BindPolicy::scatter, 8), ElementsAre(0, 4, 2, 6, 1, 5, 3, 7));
}

TEST(Placement, ScatterVisitsEveryNodeBeforeItReturnsToOne) {
  EXPECT_THAT(pause_cpus("pack:2 numa:2 core:2 pu:1", BindPolicy::scatter, 6), ElementsAre(0, 4, 2, 6, 1, 5));
}

TEST(Placement, UsesTheOperatingSystemsNumbers) {
  EXPECT_THAT(pause_cpus("pack:2 core:2 pu:2(indexes=0,4,2,6,1,5,3,7)", BindPolicy::compact, 5),
              ElementsAre(0, 2, 1, 3, 4));
}

TEST(Placement, AnAllowedSiblingOfAForbiddenCpuIsAWholeCore) {
  EXPECT_THAT(pause_cpus("pack:2 core:2 pu:2", BindPolicy::compact, 4, {2, 3, 5, 7}), ElementsAre(2, 5, 7, 3));
}

TEST(Placement, ConcurrentWorkersComeFromTheFarEnd) {
  const Placement placement = place(Topology::synthetic("pack:2 core:2 pu:2"), BindPolicy::compact, {8, 2, 6});
  EXPECT_THAT(placement.marking, ElementsAre(6, 4));
  EXPECT_THAT(placement.refinement, ElementsAre(2, 7, 5, 3, 1, 6));
  EXPECT_FALSE(placement.oversubscribed);
}

TEST(Placement, ConcurrentWorkersNeverShareTheLeadersCpuIfThereIsAnother) {
  for (const char* machine : {"pu:2", "core:1 pu:2", "pack:2 numa:2 core:3 pu:2"}) {
    for (const BindPolicy policy : {BindPolicy::compact, BindPolicy::scatter}) {
      const Placement placement = place(Topology::synthetic(machine), policy, {2, 50, 50});
      EXPECT_THAT(placement.marking, Each(testing::Ne(placement.pause[0]))) << machine;
      EXPECT_THAT(placement.refinement, Each(testing::Ne(placement.pause[0]))) << machine;
    }
  }
}

TEST(Placement, OneCpuTakesEveryone) {
  const Placement placement = place(Topology::synthetic("pu:4", CpuList{3}), BindPolicy::scatter, {2, 1, 0});
  EXPECT_THAT(placement.pause, ElementsAre(3, 3));
  EXPECT_THAT(placement.marking, ElementsAre(3));
  EXPECT_THAT(placement.refinement, IsEmpty());
  EXPECT_TRUE(placement.oversubscribed);
}

TEST(Placement, NoneBindsNobodyButStillReportsOversubscription) {
  const Topology topology = Topology::synthetic("pu:2");
  EXPECT_THAT(place(topology, BindPolicy::none, {2, 3, 1}),
              testing::FieldsAre(IsEmpty(), IsEmpty(), IsEmpty(), IsEmpty(), true));
  EXPECT_THAT(place_mutators(topology, BindPolicy::none, 4), IsEmpty());
}

TEST(Placement, MutatorsStartAtTheLeadersCpuAndWrapAround) {
  EXPECT_THAT(place_mutators(Topology::synthetic("pack:2 core:2 pu:1"), BindPolicy::scatter, 5),
              ElementsAre(0, 2, 1, 3, 0));
}

TEST(Placement, PoliciesHaveNames) {
  EXPECT_EQ(parse_bind_policy("compact"), BindPolicy::compact);
  EXPECT_EQ(parse_bind_policy("none"), BindPolicy::none);
  EXPECT_EQ(to_string(BindPolicy::scatter), "scatter");
  EXPECT_THAT([] { parse_bind_policy("spread"); },
              testing::ThrowsMessage<BadInput>(testing::HasSubstr("'spread'; choose from compact, scatter, none")));
}

}  // namespace
}  // namespace g1
