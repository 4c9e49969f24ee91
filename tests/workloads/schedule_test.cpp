#include <gmock/gmock.h>

#include <thread>

#include "g1/g1.h"
#include "workloads/threads.h"

namespace g1 {
namespace {

TEST(Latency, GivesPercentilesWithinAPercentAndTheRestExactly) {
  LatencyHistogram odd;
  LatencyHistogram all;
  EXPECT_THAT(all.statistics(), testing::FieldsAre(0U, 0, 0, 0, 0, 0, 0));
  for (int ms = 1; ms <= 10000; ++ms) (ms % 2 == 1 ? odd : all).add(ms);
  all += odd;
  const auto near = [](double ms) { return testing::AllOf(testing::Ge(ms), testing::Le(1.01 * ms)); };
  EXPECT_THAT(all.statistics(),
              testing::FieldsAre(10000U, 50'005'000, near(5000), near(9000), near(9900), near(9990), 10000));
}

TEST(Latency, TakesTimesBeyondItsBins) {
  LatencyHistogram times;
  times.add(0);
  times.add(1e12);
  EXPECT_LT(times.statistics().p50_ms, 1e-4);
  EXPECT_EQ(times.statistics().p99_ms, 1e12);
}

// The second thread's step is not due for days. Were it to hold up a pause, this test would never end.
TEST(OpenLoop, AWaitingMutatorLetsPausesPass) {
  Heap heap{settings_from("-Xmx16m")};
  Progress progress;
  std::atomic<int> collections{0};
  std::atomic<bool> waiting{false};
  progress.schedule.expect_threads(2);
  progress.schedule.set_plan({.rate = 1e-6, .enough = [&] { return collections == 20; }});
  sum_over_threads(heap, 2, progress, [&](Worker& worker) {
    if (worker.index == 1) waiting = true;
    worker.take_steps(1, [&](std::uint64_t) {
      while (!waiting) worker.checkpoint();
      for (; collections < 20; ++collections) worker.mutator.collect(Collection::young);
    });
    return std::uint64_t{0};
  });
  EXPECT_EQ(progress.schedule.ops_done(), 1U);
  EXPECT_TRUE(progress.schedule.requests().kept_up);
}

// A closed loop would show the stall in one step of the 100.
TEST(OpenLoop, AStallDelaysEveryRequestThatFallsDueInIt) {
  Heap heap{settings_from("-Xmx16m")};
  Progress progress;
  progress.schedule.set_plan({.rate = 2000});
  sum_over_threads(heap, 1, progress, [&](Worker& worker) {
    worker.take_steps(100, [&](std::uint64_t step) {
      if (step == 0) std::this_thread::sleep_for(std::chrono::milliseconds{50});
    });
    return std::uint64_t{0};
  });
  EXPECT_GE(progress.schedule.requests().latency.statistics().p50_ms, 25);
}

}  // namespace
}  // namespace g1
