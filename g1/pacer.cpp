#include "g1/pacer.h"

#include <utility>

namespace g1 {

void Pacer::pace(Safepoint::Participant& self) {
  revise();
  if (!refinement_.is_behind()) return;
  // Threads that store but never allocate could keep refinement behind for ever.
  constexpr std::chrono::milliseconds longest_stall{2};
  const Instant start = now();
  const std::size_t cards = refinement_.catch_up(self, start + longest_stall);
  const double length_ms = ms_between(start, now());
  const std::scoped_lock lock{policy_mutex_};
  stalls_ += {.count = 1, .refined_cards = cards, .total_ms = length_ms};
}

void Pacer::revise() {
  const std::scoped_lock lock{policy_mutex_};
  const std::size_t taken = allocator_.eden_regions_taken();
  if (revised_at_.exchange(taken) == taken) return;
  const CardCounts cards = refinement_.pending_cards();
  const Pace pace =
      policy_.revise_pace(allocator_.region_counts(), {cards.young, cards.dirty, refinement_.carried_cards()});
  allocator_.set_eden_limit(pace.eden_regions);
  refinement_.tolerate(pace.tolerated_dirty_cards);
}

RefinementStalls Pacer::take_stalls() {
  const std::scoped_lock lock{policy_mutex_};
  return std::exchange(stalls_, {});
}

}  // namespace g1
