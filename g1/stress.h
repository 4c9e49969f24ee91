// --stress: seeded mischief that takes the collector through its rare states. The seed fixes the choices, but not how
// threads interleave.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "concurrent/jitter.h"
#include "g1/evacuation/copy_space.h"
#include "g1/policy/decisions.h"
#include "g1/policy/measurements.h"
#include "regions/random.h"

namespace g1 {

/// Flags that make buffers and mark stacks tiny. They go in front of the user's, which then win.
std::vector<std::string> stress_flags(std::uint64_t seed);

class Stress {
 public:
  explicit Stress(std::uint64_t seed) : jitter_{seed}, state_{seed} {}

  std::uint64_t below(std::uint64_t bound) {
    return mix(state_.fetch_add(splitmix_step, std::memory_order_relaxed)) % bound;
  }

  /// Asked on each slow allocation.
  bool pause_is_due() { return below(allocations_per_pause_.load(std::memory_order_relaxed)) == 0; }
  /// Spaces the pauses out as the heap fills, so that their cost stays in proportion to the run.
  void adapt_to(std::size_t heap_bytes);

  /// Small heaps seldom get optional groups from the policy, so these overrule it half of the time.
  void vary(CollectionSetChoice& choice, std::span<const GroupFacts> candidates);
  void vary(OptionalRound& round, std::span<const GroupFacts> optional);

 private:
  Jitter jitter_;
  std::atomic<std::uint64_t> state_;
  std::atomic<std::uint64_t> allocations_per_pause_{256};
};

/// Makes some evacuations fail, by refusing a share of their requests for space.
class FailingCopySpace final : public CopySpace {
 public:
  /// With a null `stress` it refuses nothing.
  FailingCopySpace(CopySpace& real, Stress* stress);

  Extent allocate(Destination destination, std::size_t minimum, std::size_t desired) override;
  bool give_back(Extent rest) override { return real_.give_back(rest); }

 private:
  CopySpace& real_;
  Stress* stress_;
  std::uint64_t refused_percent_;
};

}  // namespace g1
