#include "g1/telemetry/stream.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <future>

#include "regions/errors.h"

namespace g1 {
namespace {

struct Listener : Sink {
  std::vector<CyclePhaseBegan> seen;
  std::size_t flushed = 0;
  std::function<void()> on_event = [] {};

  void consume(const Event& event) override {
    on_event();
    seen.push_back(std::get<CyclePhaseBegan>(event));
  }
  void flush() override { flushed = seen.size(); }
};

TEST(EventStream, KeepsEachPublishersOrderAndFlushesOnDrain) {
  Listener sink;
  EventStream stream({&sink, nullptr});
  {
    std::vector<std::jthread> publishers;
    for (unsigned thread = 0; thread < 4; ++thread) {
      publishers.emplace_back([&, thread] {
        for (unsigned id = 0; id < 1000; ++id) stream.publish(CyclePhaseBegan{.gc_id = id, .workers = thread});
      });
    }
  }
  stream.drain();
  EXPECT_EQ(sink.flushed, 4000U);
  std::vector<unsigned> next(4);
  for (const CyclePhaseBegan& event : sink.seen) ASSERT_EQ(event.gc_id, next[event.workers]++);
}

TEST(EventStream, PublishesWhileASinkIsBlocked) {
  std::promise<void> entered;
  std::promise<void> released;
  Listener sink;
  sink.on_event = [&] {
    if (!sink.seen.empty()) return;
    entered.set_value();
    released.get_future().wait();
  };
  EventStream stream({&sink});
  stream.publish(CyclePhaseBegan{});
  entered.get_future().wait();
  for (int count = 0; count < 10'000; ++count) stream.publish(CyclePhaseBegan{});
  released.set_value();
  stream.drain();
  EXPECT_EQ(sink.seen.size(), 10'001U);
}

TEST(EventStream, ReportsAFailedSinkAndStillServesTheOthers) {
  Listener broken;
  Listener sound;
  broken.on_event = [] { throw BadInput("disk full"); };
  EventStream stream({&broken, &sound});
  for (int round = 0; round < 2; ++round) {
    stream.publish(CyclePhaseBegan{});
    EXPECT_THROW(stream.drain(), BadInput);
  }
  EXPECT_EQ(sound.flushed, 2U);
}

TEST(EventStream, DeliversTheRestWhenDestroyed) {
  Listener sink;
  EventStream({&sink}).publish(CyclePhaseBegan{});
  EXPECT_EQ(sink.flushed, 1U);
}

}  // namespace
}  // namespace g1
