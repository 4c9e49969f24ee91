#include "regions/region_table.h"

#include <gtest/gtest.h>

namespace g1 {
namespace {

constexpr HeapLayout sixteen_regions{16 * mb, mb, 8, {}};

TEST(RegionTable, YoungRegionsComeFromTheTopAndOldOnesFromTheBottom) {
  RegionTable regions{sixteen_regions};
  regions.grow(8);
  EXPECT_EQ(regions.take(RegionKind::eden)->index, RegionIndex{7});
  EXPECT_EQ(regions.take(RegionKind::survivor)->index, RegionIndex{6});
  EXPECT_EQ(regions.take(RegionKind::old)->index, RegionIndex{0});
  EXPECT_EQ(regions.count(RegionKind::unused), 5U);
  EXPECT_EQ(regions.tags()[RegionIndex{7}], Tag::young);
  EXPECT_EQ(regions.tags()[RegionIndex{0}], 0);
}

TEST(RegionTable, GrowsOnDemandUntilTheReservationEnds) {
  RegionTable regions{sixteen_regions};
  for (std::size_t taken = 1; taken <= 16; ++taken) {
    ASSERT_NE(regions.take(RegionKind::old), nullptr);
    EXPECT_EQ(regions.committed().size(), taken);
  }
  EXPECT_EQ(regions.take(RegionKind::old), nullptr);
}

TEST(RegionTable, HumongousObjectsTakeTheLowestRunThatFits) {
  RegionTable regions{sixteen_regions};
  regions.grow(4);
  regions.set_kind(regions[RegionIndex{2}], RegionKind::old);
  EXPECT_EQ(regions.take_humongous(mb).front().index, RegionIndex{1});

  const std::span run = regions.take_humongous((2 * mb) + 8);
  ASSERT_EQ(run.size(), 3U);
  EXPECT_EQ(run.front().index, RegionIndex{3});
  EXPECT_EQ(run.back().used().bytes(), 8U);
  EXPECT_EQ(regions.humongous_run(run.front()).size(), 3U);
  EXPECT_EQ(regions.committed().size(), 6U);
  EXPECT_EQ(regions.longest_free_run(), 10U);
  EXPECT_TRUE(regions.take_humongous((10 * mb) + 8).empty());
}

TEST(RegionTable, ReferencesReachTheEndOfTheLargestHeap) {
  RegionTable regions{{64 * gb, 32 * mb, 16, {}}};
  const Geometry& geometry = regions.geometry();
  Address last = regions[RegionIndex{2047}].end - 16;
  EXPECT_EQ(geometry.encode(last), Reference{0xFFFF'FFFF});
  EXPECT_EQ(geometry.decode(geometry.encode(last)), last);
  EXPECT_EQ(geometry.region_of(geometry.encode(last)), RegionIndex{2047});
  EXPECT_EQ(geometry.encode(nullptr), Reference::null);
  EXPECT_EQ(geometry.encode(regions[RegionIndex{0}].bottom), Reference{1});
}

}  // namespace
}  // namespace g1
