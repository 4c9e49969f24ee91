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
//
// The retired table is then swept in short steps, which workers claim. So can a mutator that has outrun them.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <limits>
#include <shared_mutex>
#include <vector>

#include "concurrent/gang.h"
#include "concurrent/safepoint.h"
#include "regions/card_batch.h"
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
  /// About how many cards the next pause would have to scan, on both tables.
  [[nodiscard]] CardCounts pending_cards() const { return {young_.total(), dirty_.total()}; }
  /// The dirty cards that the last pause left.
  [[nodiscard]] std::size_t carried_cards() const { return carried_; }
  /// Whether a sweep is due. Half of what is tolerated may gather while the other half is swept.
  [[nodiscard]] bool over_limit() const {
    return dirty_.marked.load() > std::min(limit_.load(), tolerated_.load() / 2);
  }

  /// Until the next pause: with more dirty cards than this, refinement is behind.
  void tolerate(std::size_t dirty_cards) { tolerated_ = dirty_cards; }
  [[nodiscard]] bool is_behind() const { return dirty_.total() > tolerated_.load(std::memory_order_relaxed); }
  /// A mutator helps with the sweep, or waits for one, until refinement is no longer behind or `deadline` has passed.
  /// It polls. Returns the cards that it refined.
  std::size_t catch_up(Safepoint::Participant& self, Instant deadline);

  /// Starts a sweep, after the one that is under way if there is one.
  void request_sweep();

  /// At the start of a pause: ends the sweep, and moves what it has not reached to the current table.
  /// Returns false if there was none.
  bool interrupt();

  /// At the end of a pause that scanned every marked card, and `marked` some anew. `limit` is how many dirty
  /// cards the next one can afford.
  void restart(CardCounts marked, std::size_t limit);

 private:
  /// The cards of one kind. It is an estimate: threads report late, and racing ones count a card twice.
  struct Backlog {
    std::atomic<std::size_t> marked{0};      // on the current table
    std::atomic<std::ptrdiff_t> unswept{0};  // on the retired one

    [[nodiscard]] std::size_t total() const {
      return marked.load() + static_cast<std::size_t>(std::max<std::ptrdiff_t>(unswept.load(), 0));
    }
    void retire() { unswept = static_cast<std::ptrdiff_t>(marked.exchange(0)); }
    void restore() { marked += static_cast<std::size_t>(std::max<std::ptrdiff_t>(unswept.exchange(0), 0)); }
  };

  /// What one thread needs to take part in a sweep.
  struct Sweeper {
    CardBatch batch;
    std::vector<CardTable::Marked> cards{};
    std::size_t refined_cards = 0;
  };

  void sweep();
  void begin_sweep();
  /// Returns false if no step was left to claim.
  bool sweep_step(Sweeper& sweeper);
  /// Returns false if no sweep was under way.
  bool end_sweep();
  [[nodiscard]] unsigned workers_for(std::size_t dirty_cards) const;

  static constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

  HeapMemory& memory_;
  Safepoint& safepoint_;
  Gang* gang_;
  unsigned cpus_;
  std::function<void(const Sweep&)> report_;
  Backlog young_;
  Backlog dirty_;
  std::size_t carried_ = 0;
  std::atomic<std::size_t> limit_{0};
  std::atomic<std::size_t> tolerated_{no_limit};
  std::atomic<std::size_t> requests_{0};

  std::shared_mutex sweep_mutex_;  // helping mutators share it for a step, so that the sweep does not end under them
  bool sweeping_ = false;
  std::vector<const Region*> regions_;  // those with marks on the retired table
  std::atomic<std::size_t> next_step_{0};
  std::atomic<std::size_t> refined_cards_{0};
  std::atomic<std::size_t> kept_cards_{0};
};

}  // namespace g1
