// Concurrent refinement turns dirty cards into remembered-set entries, so that pauses need not scan them.
//
// With one table, cleaning a card would race with the barrier:
//
//   mutator:  store the reference    see the card dirty, and leave it
//   refiner:                                                            clean the card    read the *old* reference
//
// A CPU may order the mutator's accesses like that unless every store pays for a fence. So a sweep first swaps the two
// tables and shakes hands with each mutator. After that nobody marks the retired table, and every store that marked it
// is visible.
#pragma once

#include <atomic>
#include <functional>

#include "concurrent/gang.h"
#include "concurrent/safepoint.h"
#include "regions/heap_memory.h"

namespace g1 {

class Refinement {
 public:
  struct Sweep {
    Instant start;
    Instant end;
    std::size_t refined_cards = 0;
    std::size_t young_cards = 0;
    bool interrupted = false;
  };

  /// With a null `gang` nothing is ever refined, and pauses scan every marked card. `cpus` is how many the process has.
  Refinement(HeapMemory& memory, Safepoint& safepoint, Gang* gang, unsigned cpus,
             std::function<void(const Sweep&)> report);

  /// Counts cards that have been marked on the current table. Mutators report theirs in batches.
  void add(CardCounts marked);
  /// About how many cards the next pause would have to scan.
  [[nodiscard]] std::size_t pending_cards() const { return young_cards_.load() + dirty_cards_.load(); }
  [[nodiscard]] bool over_limit() const { return dirty_cards_.load() > limit_.load(); }

  /// Starts a sweep, after the one that is under way if there is one.
  void request_sweep();

  /// At the start of a pause: ends the sweep, and moves what it has not reached to the current table.
  /// Returns false if there was none.
  bool interrupt();

  /// At the end of a pause that scanned every marked card, and `marked` some anew. `limit` is how many dirty
  /// cards the next one can afford.
  void restart(CardCounts marked, std::size_t limit);

 private:
  void sweep();
  bool sweep_region(Region& region, Safepoint::Participant& self, std::vector<CardTable::Marked>& cards, Sweep& tally);
  [[nodiscard]] unsigned workers_for(std::size_t dirty_cards) const;

  HeapMemory& memory_;
  Safepoint& safepoint_;
  Gang* gang_;
  unsigned cpus_;
  std::function<void(const Sweep&)> report_;
  std::atomic<std::size_t> young_cards_{0};
  std::atomic<std::size_t> dirty_cards_{0};
  std::atomic<std::size_t> limit_{0};
  std::atomic<std::size_t> requests_{0};
  std::atomic<bool> sweeping_{false};  // the retired table has marks
};

}  // namespace g1
