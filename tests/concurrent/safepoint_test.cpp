#include "concurrent/safepoint.h"

#include <gtest/gtest.h>

#include <latch>
#include <thread>
#include <vector>

namespace g1 {
namespace {

using Participant = Safepoint::Participant;
using Role = Safepoint::Role;

TEST(Safepoint, NobodyRunsWhileTheWorldIsStopped) {
  Safepoint safepoint;
  std::atomic<int> running{0};
  int stops = 0;  // plain: only a leader touches it
  const auto run = [&](Role role) {
    Participant self{safepoint, role};
    for (int led = 0; led < 200;) {
      ++running;
      std::this_thread::yield();
      --running;
      self.poll();
      self.while_away([] { std::this_thread::yield(); });
      if (!self.try_stop_world()) continue;
      std::this_thread::yield();
      EXPECT_EQ(running, 0);
      ++stops;
      ++led;
      self.resume_world();
    }
  };
  {
    std::vector<std::jthread> threads;
    for (const Role role : {Role::mutator, Role::mutator, Role::mutator, Role::worker}) threads.emplace_back(run, role);
  }
  EXPECT_EQ(stops, 800);
}

TEST(Safepoint, AThreadThatIsAwayDelaysNothing) {
  Safepoint safepoint;
  std::latch away{1};
  std::latch stopped{1};
  const std::jthread sleeper{[&] {
    Participant self{safepoint, Role::mutator};
    self.while_away([&] {
      away.count_down();
      stopped.wait();
    });
  }};
  away.wait();
  Participant self{safepoint, Role::worker};
  safepoint.handshake([] {});
  EXPECT_TRUE(self.try_stop_world().has_value());
  stopped.count_down();
  self.resume_world();
}

TEST(Safepoint, AfterAHandshakeNoMutatorUsesTheOldState) {
  Safepoint safepoint;
  std::atomic<int> version{0};
  std::atomic<int> acknowledged{0};
  const auto mutate = [&](const std::stop_token& stop) {
    Participant self{safepoint, Role::mutator};
    while (!stop.stop_requested()) {
      const int cached = version;
      std::this_thread::yield();
      EXPECT_GE(cached, acknowledged);
      self.poll();
    }
  };
  const std::jthread first{mutate};
  const std::jthread second{mutate};
  const Participant self{safepoint, Role::worker};
  while (safepoint.running_mutators() < 2) std::this_thread::yield();
  for (int round = 1; round <= 2000; ++round) {
    safepoint.handshake([&] { version = round; });
    acknowledged = round;
  }
}

}  // namespace
}  // namespace g1
