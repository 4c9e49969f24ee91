#include "bench/interruption.h"

#include <chrono>

#include "concurrent/clock.h"

namespace g1 {
namespace {

// timeout(1) and some terminals deliver one request twice, which must not cost the result.
constexpr std::chrono::seconds grace{1};

std::atomic<std::atomic<bool>*> stop_flag;
std::atomic<int> first_signal;
std::atomic<Instant> patience_ends;
static_assert(decltype(patience_ends)::is_always_lock_free, "a signal handler uses it");

void on_signal(int number) {
  const Instant arrival = now();
  int none = 0;
  if (first_signal.compare_exchange_strong(none, number)) {
    patience_ends = arrival + grace;
    stop_flag.load()->store(true);
  } else if (arrival > patience_ends.load()) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

}  // namespace

Interruption::Interruption(std::atomic<bool>& stop) {
  stop_flag = &stop;
  first_signal = 0;
  patience_ends = Instant::max();
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGINT, &action, &earlier_interrupt_);
  ::sigaction(SIGTERM, &action, &earlier_terminate_);
}

Interruption::~Interruption() {
  ::sigaction(SIGINT, &earlier_interrupt_, nullptr);
  ::sigaction(SIGTERM, &earlier_terminate_, nullptr);
}

int Interruption::signal() { return first_signal; }

}  // namespace g1
