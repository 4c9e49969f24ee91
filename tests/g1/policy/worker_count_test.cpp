#include "g1/policy/worker_count.h"

#include "tests/g1/policy/fixtures.h"

namespace g1::policy_test {
namespace {

struct WorkerCount : testing::Test {
  WorkerCount() { settings.parallel_gc_threads_given = false; }
  std::size_t workers(std::size_t committed, std::size_t mutators, std::size_t previous = 0) const {
    return dynamic_worker_count(settings, heap({.committed = committed}), mutators, previous);
  }

  Settings settings = flags("-XX:ParallelGCThreads=13");
};

TEST_F(WorkerCount, FollowsMutatorsAndHeapSize) {
  EXPECT_EQ(workers(8, 0), 2);
  EXPECT_EQ(workers(8, 3), 6);
  EXPECT_EQ(workers(400, 3), 9);
  EXPECT_EQ(workers(1024, 3), 13);
}

TEST_F(WorkerCount, FallsHalfwayEachTime) {
  EXPECT_EQ(workers(8, 1, 12), 7);
  EXPECT_EQ(workers(8, 1, 3), 2);
}

TEST_F(WorkerCount, IsFixedByEitherFlag) {
  settings.use_dynamic_number_of_gc_threads = false;
  EXPECT_EQ(workers(8, 1), 13);
  settings = flags("-XX:ParallelGCThreads=13");
  EXPECT_EQ(workers(8, 1), 13);
}

}  // namespace
}  // namespace g1::policy_test
