#include "concurrent/deque.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <deque>
#include <thread>
#include <vector>

namespace g1 {
namespace {

RC_GTEST_PROP(Deque, BehavesAsAPlainDequeOnOneThread, (const std::vector<std::uint8_t>& operations)) {
  Deque<int> deque{8};
  std::deque<int> model;
  for (int next = 0; const std::uint8_t operation : operations) {
    if (operation % 4 < 2) {
      RC_ASSERT(deque.push(++next) == (model.size() < 8));
      if (model.size() < 8) model.push_back(next);
    } else if (operation % 4 == 2) {
      RC_ASSERT(deque.pop().value_or(0) == (model.empty() ? 0 : model.back()));
      if (!model.empty()) model.pop_back();
    } else {
      RC_ASSERT(deque.steal().value_or(0) == (model.empty() ? 0 : model.front()));
      if (!model.empty()) model.pop_front();
    }
    RC_ASSERT(deque.size() == model.size());
  }
}

TEST(Deque, GivesEachItemToExactlyOneThread) {
  constexpr std::size_t items = 300'000;
  Deque<std::size_t> deque{4};
  std::vector<std::atomic<int>> taken(items);
  const auto take = [&](std::optional<std::size_t> item) {
    if (item) ++taken[*item];
    return item.has_value();
  };
  {
    const auto thieve = [&](const std::stop_token& stop) {
      while (!stop.stop_requested()) take(deque.steal());
    };
    const std::jthread first{thieve};
    const std::jthread second{thieve};
    for (std::size_t item = 0; item < items; ++item) {
      while (!deque.push(item)) take(deque.pop());
      if (item % 3 != 0) take(deque.pop());
    }
    while (take(deque.pop())) {
    }
  }
  EXPECT_TRUE(std::ranges::all_of(taken, [](const std::atomic<int>& times) { return times == 1; }));
}

}  // namespace
}  // namespace g1
