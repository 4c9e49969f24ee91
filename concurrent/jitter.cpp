#include "concurrent/jitter.h"

#include <chrono>
#include <thread>

#include "regions/random.h"

namespace g1 {
namespace {

// Relaxed throughout: ordering here would hide races from ThreadSanitizer.
std::atomic<std::uint64_t> state{0};

}  // namespace

Jitter::Jitter(std::uint64_t seed) {
  state.store(seed, std::memory_order_relaxed);
  users.fetch_add(1, std::memory_order_relaxed);
}

Jitter::~Jitter() { users.fetch_sub(1, std::memory_order_relaxed); }

void Jitter::hesitate() {
  const std::uint64_t roll = mix(state.fetch_add(splitmix_step, std::memory_order_relaxed));
  if (roll % 256 == 0) {
    std::this_thread::sleep_for(std::chrono::microseconds{(roll >> 8U) % 200});
  } else if (roll % 16 == 0) {
    std::this_thread::yield();
  }
}

}  // namespace g1
