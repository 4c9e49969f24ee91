#include "bench/progress_line.h"

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <iostream>
#include <mutex>
#include <utility>

namespace g1 {
namespace {

constexpr std::chrono::milliseconds interval{250};
constexpr const char* erase_line = "\r\033[K";

void redraw_until(const std::stop_token& stop, const std::function<std::string()>& text) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  while (!stopped.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
    std::cerr << erase_line + text();
  }
  std::cerr << erase_line;
}

}  // namespace

ProgressLine::ProgressLine(std::function<std::string()> text) {
  if (::isatty(STDERR_FILENO) != 0) thread_ = std::jthread(redraw_until, std::move(text));
}

}  // namespace g1
