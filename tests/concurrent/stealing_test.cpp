#include "concurrent/stealing.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "concurrent/gang.h"
#include "concurrent/termination.h"
#include "concurrent/topology.h"

namespace g1 {
namespace {

RC_GTEST_PROP(WorkStack, SplittingLosesAndRepeatsNothing, ()) {
  std::vector<int> items(*rc::gen::inRange<std::size_t>(0, 100));
  std::iota(items.begin(), items.end(), 0);
  WorkStack<int> stack;
  stack.reserve(items.size());
  for (const int item : items) stack.push(item);
  std::vector<int> seen;
  stack.split(*rc::gen::inRange<std::size_t>(0, (items.size() / 2) + 1), [&](int item) { seen.push_back(item); });
  while (!stack.empty()) seen.push_back(stack.pop());
  std::ranges::sort(seen);
  RC_ASSERT(seen == items);
}

/// Walks a binary tree whose nodes are just their heights, and returns how many it met.
std::size_t walk_tree(Gang& gang, int height, Termination& termination) {
  Stealing<int> stealing{gang.size()};
  std::atomic<std::size_t> nodes{0};
  gang.run(gang.size(), [&](unsigned worker) {
    if (!termination.join(worker)) return;
    WorkStack<int> stack;
    stack.reserve(1);
    if (worker == 0) stack.push(height);
    do {
      for (stealing.refill(worker, stack); !stack.empty();) {
        ++nodes;
        const int node = stack.pop();
        stack.reserve(2);
        for (int child = 0; child < 2 && node > 0; ++child) stack.push(node - 1);
        stealing.offer(worker, stack, termination.someone_is_idle());
        if (stack.empty()) stealing.refill(worker, stack);
      }
    } while (termination.wait_for_work([&] { return stealing.has_offers(); }));
  });
  return nodes;
}

TEST(Stealing, AnyNumberOfWorkersDoAllTheWorkAndThenEnd) {
  for (const unsigned workers : {1U, 2U, 7U, 64U}) {
    Gang gang{Topology::machine(), workers, {}};
    for (const TerminationEntry& kind : termination_catalog()) {
      for (int height = 0; height < 18; ++height) EXPECT_EQ(walk_tree(gang, height, *kind.make()), (2U << height) - 1);
    }
  }
}

TEST(Termination, NobodyJoinsAPhaseThatIsOver) {
  Termination termination;
  EXPECT_TRUE(termination.join(0));
  EXPECT_FALSE(termination.wait_for_work([] { return true; }));
  EXPECT_FALSE(termination.join(1));
}

}  // namespace
}  // namespace g1
