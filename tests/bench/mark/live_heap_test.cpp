#include "bench/mark/live_heap.h"

#include <gtest/gtest.h>

#include "bench/mark/reference_trace.h"
#include "g1/options/options.h"
#include "regions/errors.h"

namespace g1 {
namespace {

ObjectGraph live_forest(std::uint64_t threads, const char* flags) {
  return live_heap_of(find_workload("trees"), {.size = 6, .ops = 120, .threads = threads}, settings_from(flags));
}

TEST(LiveHeap, HasWhatEveryThreadHoldsAndNoGarbage) {
  for (const std::uint64_t threads : {1, 3}) {
    const ObjectGraph graph = live_forest(threads, "-Xmx32m -Xmn2m -XX:InitiatingHeapOccupancyPercent=0");
    // Six trees of depth 12, and for each thread its state, its array and its last tree of depth 10.
    EXPECT_EQ(graph.objects.size(), (6 * 8191UL) + (threads * (2 + 2047)));
    EXPECT_EQ(reference_trace(graph).objects, graph.objects.size());
  }
}

TEST(LiveHeap, KeepsTheOrderOfAllocationIfNothingWasCollected) {
  const ObjectGraph graph = live_forest(1, "-Xms64m -Xmx64m -Xmn48m");
  const std::vector<std::size_t> first_slots = graph.first_slots();
  std::size_t just_after_a_child = 0;
  for (std::size_t object = 1; object < graph.objects.size(); ++object) {
    just_after_a_child += graph.slots[first_slots[object + 1] - 1] == object - 1 ? 1 : 0;
  }
  // Every inner node is made right after its second subtree.
  EXPECT_GT(just_after_a_child, graph.objects.size() * 49 / 100);
}

TEST(LiveHeap, EndsWhenAThreadRunsOutOfMemory) {
  const Parameters too_large{.size = 400, .ops = 0, .threads = 2};
  EXPECT_THROW(live_heap_of(find_workload("trees"), too_large, settings_from("-Xmx8m")), OutOfMemory);
}

}  // namespace
}  // namespace g1
