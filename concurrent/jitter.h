// Under --stress, threads hesitate at the delicate points of each protocol, so that rare interleavings become common.
#pragma once

#include <atomic>
#include <cstdint>

namespace g1 {

/// Turns hesitation on, for the whole process, while it exists.
class Jitter {
 public:
  explicit Jitter(std::uint64_t seed);
  ~Jitter();
  Jitter(const Jitter&) = delete;
  Jitter& operator=(const Jitter&) = delete;

  /// Marks a delicate point. It costs a load when stress is off, so it stands nowhere that runs per object.
  static void point() {
    if (users.load(std::memory_order_relaxed) != 0) [[unlikely]] {
      hesitate();
    }
  }

 private:
  static void hesitate();

  static inline std::atomic<unsigned> users{0};
};

}  // namespace g1
