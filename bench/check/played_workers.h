#pragma once

#include <vector>

#include "bench/check/dice.h"
#include "bench/check/judge.h"

namespace g1 {

/// Plays all the workers of a marking on the calling thread, in a random order. It keeps to the rules of Termination,
/// so each order is one that real threads could take.
class PlayedWorkers {
 public:
  struct Cast {
    unsigned workers;
    std::size_t largest_budget;
  };

  PlayedWorkers(const HeapMemory& memory, Marking& marking, Cast cast, Dice& dice, Witness& witness);

  /// Worker 0 is active, and the others up to `workers` may join later.
  void begin_phase(unsigned workers);
  [[nodiscard]] bool phase_is_over() const { return active_.empty(); }
  /// One step of one active worker.
  void step();
  void finish_phase();

  /// Once the last phase is over: gives every worker another chance, and fails the case if any of `among` gets marked.
  void require_nothing_pending(const Judge& judge, const Reachable& among);

 private:
  void activate_one_of(std::vector<unsigned>& workers);
  void watch_progress();

  const HeapMemory& memory_;
  Marking& marking_;
  Cast cast_;
  Dice& dice_;
  Witness& witness_;

  std::vector<unsigned> active_;
  std::vector<unsigned> idle_;
  std::vector<unsigned> absent_;
  Sharing sharing_ = Sharing::alone;

  std::size_t steps_in_vain_ = 0;
  std::size_t counted_bytes_ = 0;
};

/// The bytes that a marking has counted, but no more than the heap holds: so it cannot rise for ever.
std::size_t progress_of(const HeapMemory& memory, const Marking& marking);

}  // namespace g1
