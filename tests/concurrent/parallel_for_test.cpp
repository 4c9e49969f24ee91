#include "concurrent/parallel_for.h"

#include <gtest/gtest.h>

#include <latch>

#include "concurrent/topology.h"

namespace g1 {
namespace {

TEST(ForEachIndex, VisitsEachIndexOnceWithNoMoreWorkersThanIndices) {
  Gang gang{Topology::machine(), 8, {}};
  for (const std::size_t count : {0, 1, 3, 10'000}) {
    std::vector<int> visits(count);
    for_each_index(gang, 6, count, [&](unsigned worker, std::size_t index) {
      EXPECT_LT(worker, std::min<std::size_t>(6, count));
      ++visits.at(index);
    });
    EXPECT_EQ(visits, std::vector<int>(count, 1));
  }
}

TEST(ForEachIndex, ABusyWorkerLeavesTheRestToOthers) {
  Gang gang{Topology::machine(), 3, {}};
  std::latch everyone{3};
  std::vector<int> claims(3);
  for_each_index(gang, 3, 3, [&](unsigned worker, std::size_t) {
    ++claims.at(worker);
    everyone.arrive_and_wait();
  });
  EXPECT_EQ(claims, std::vector<int>(3, 1));
}

}  // namespace
}  // namespace g1
