#include "workloads/threads.h"

#include <fmt/core.h>

#include <chrono>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace g1 {

void Worker::end_steps(const Parameters& parameters) {
  repeat(parameters.gcs, [&](std::uint64_t) { mutator.collect(); });
  progress_.schedule.thread_ended();
  if (!progress_.after_steps) return;
  if (++progress_.threads_past_steps == parameters.threads) {
    mutator.blocking(progress_.after_steps);
    progress_.after_steps_returned = true;
  }
  // Not a latch: a thread that has failed never arrives.
  while (!progress_.after_steps_returned) {
    mutator.blocking([] { std::this_thread::sleep_for(std::chrono::milliseconds{1}); });
    checkpoint();
  }
}

std::uint64_t sum_over_threads(Heap& heap, std::uint64_t count, Progress& progress,
                               const std::function<std::uint64_t(Worker&)>& body) {
  std::atomic<std::uint64_t> sum{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  const auto fail = [&](std::exception_ptr error) {
    if (!failed.exchange(true)) failure = std::move(error);
  };
  const auto run = [&](std::uint64_t index) {
    try {
      Worker worker{heap, index, progress, failed};
      sum += body(worker);
    } catch (const Worker::Stopped&) {
      return;
    } catch (...) {
      fail(std::current_exception());
    }
  };

  std::vector<std::jthread> threads;
  try {
    while (threads.size() < count) threads.emplace_back(run, threads.size());
  } catch (const std::system_error& error) {
    fail(std::make_exception_ptr(BadInput{fmt::format("cannot start {} threads: {}", count, error.what())}));
  }
  threads.clear();
  if (failure) std::rethrow_exception(failure);
  return sum;
}

}  // namespace g1
