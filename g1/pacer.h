#pragma once

#include <atomic>
#include <mutex>

#include "concurrent/refinement.h"
#include "g1/allocator.h"
#include "g1/policy/policy.h"
#include "g1/telemetry/events.h"

namespace g1 {

/// What mutators do between pauses so that the next one keeps its goal: they ask the policy again as eden fills, and
/// help refinement when it is behind.
class Pacer {
 public:
  /// Mutators hold `policy_mutex` while they ask the policy.
  Pacer(Allocator& allocator, Refinement& refinement, Policy& policy, std::mutex& policy_mutex)
      : allocator_{allocator}, refinement_{refinement}, policy_{policy}, policy_mutex_{policy_mutex} {}

  /// Cheap enough for every slow allocation.
  [[nodiscard]] bool is_due() const {
    return allocator_.eden_regions_taken() != revised_at_.load(std::memory_order_relaxed) || refinement_.is_behind();
  }

  /// It polls.
  void pace(Safepoint::Participant& self);

  /// Those that have ended since the last call.
  RefinementStalls take_stalls();

 private:
  void revise();

  Allocator& allocator_;
  Refinement& refinement_;
  Policy& policy_;
  std::mutex& policy_mutex_;  // guards stalls_ too
  std::atomic<std::size_t> revised_at_{0};
  RefinementStalls stalls_;
};

}  // namespace g1
