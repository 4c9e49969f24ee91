// The deque, and what it costs to start, end and stop threads.
#include <thread>

#include "bench/micro/rig.h"
#include "concurrent/deque.h"
#include "concurrent/gang.h"
#include "concurrent/safepoint.h"
#include "concurrent/termination.h"
#include "concurrent/topology.h"

namespace g1::micro {
namespace {

/// An item is pushed and taken, with no other thread near.
template <bool Stolen>
void deque_round_trip(State& state) {
  constexpr std::size_t capacity = 1024;
  Deque<std::size_t> deque{capacity};
  while (state.KeepRunningBatch(capacity)) {
    for (std::size_t item = 0; item < capacity; ++item) deque.push(item);
    while (const auto item = Stolen ? deque.steal() : deque.pop()) benchmark::DoNotOptimize(*item);
  }
  report_rates(state, 1);
}
BENCHMARK(deque_round_trip<false>)->Name("deque/push_pop");
BENCHMARK(deque_round_trip<true>)->Name("deque/push_steal");

/// For an event of microseconds that takes much longer to set up.
void latency(benchmark::internal::Benchmark* registered) {
  registered->UseManualTime()->Unit(benchmark::kMicrosecond)->Iterations(200);
}

template <class Condition>
void yield_until(Condition holds) {
  while (!holds()) std::this_thread::yield();
}

Gang bound_pair() {
  return {Topology::machine(), 2, place(Topology::machine(), BindPolicy::compact, {.pause = 2}).pause};
}

/// From the call until the helper is at work. Soon after a phase it is still spinning, and later it sleeps.
void wake_gang(State& state) {
  Gang gang = bound_pair();
  const auto wake_ms = [&] {
    std::atomic<bool> arrived{false};
    Stopwatch stopwatch;
    double ms = 0;
    gang.run(2, [&](unsigned worker) {
      if (worker > 0) {
        ms = stopwatch.lap();
        arrived = true;
      }
      yield_until([&] { return arrived.load(); });
    });
    return ms;
  };
  wake_ms();  // creates the thread
  while (state.KeepRunning()) {
    std::this_thread::sleep_for(std::chrono::microseconds{state.range(0)});
    report_ms(state, wake_ms());
  }
  report_rates(state, 1);
}
BENCHMARK(wake_gang)->ArgName("idle_us")->Arg(0)->Arg(2000)->Apply(latency);

/// From when the last worker runs out of work until the phase has ended. The other may have begun to nap by then.
void terminate_phase(State& state) {
  Gang gang = bound_pair();
  while (state.KeepRunning()) {
    Termination termination;
    Stopwatch stopwatch;
    gang.run(2, [&](unsigned worker) {
      if (!termination.join(worker)) return;
      if (worker == 0) {
        yield_until([&] { return termination.someone_is_idle(); });
        yield_until([end = now() + std::chrono::microseconds{state.range(0)}] { return now() >= end; });
        stopwatch.lap();
      }
      termination.wait_for_work([] { return false; });
    });
    report_ms(state, stopwatch.lap());
  }
  report_rates(state, 1);
}
BENCHMARK(terminate_phase)->ArgName("idle_us")->Arg(0)->Arg(2000)->Apply(latency);

/// From the request until the leader knows that the other mutators, which do nothing but poll, have stopped.
void reach_safepoint(State& state) {
  Safepoint safepoint;
  std::atomic<std::int64_t> running{0};
  std::vector<std::jthread> others;
  for (std::int64_t i = 0; i < state.range(0); ++i) {
    others.emplace_back([&](const std::stop_token& stop) {
      Safepoint::Participant self{safepoint, Safepoint::Role::mutator};
      for (; !stop.stop_requested(); self.poll()) {
        ++running;
        while (!self.should_yield() && !stop.stop_requested()) {
        }
      }
    });
  }
  Safepoint::Participant leader{safepoint, Safepoint::Role::mutator};
  while (state.KeepRunning()) {
    yield_until([&] { return running == state.range(0); });
    Stopwatch stopwatch;
    require(leader.try_stop_world().has_value(), "nobody else stops the world");
    report_ms(state, stopwatch.lap());
    running = 0;
    leader.resume_world();
  }
  report_rates(state, 1);
}
BENCHMARK(reach_safepoint)->ArgName("other_mutators")->Arg(0)->Arg(1)->Arg(3)->Apply(latency);

}  // namespace
}  // namespace g1::micro
