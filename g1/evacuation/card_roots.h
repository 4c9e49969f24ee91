#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include "concurrent/gang.h"
#include "regions/card_scan.h"

namespace g1 {

/// Marks on `cards` those in `sets` that lie in old or humongous regions outside the collection set, which also drops
/// duplicates and stale entries. Returns how many were not marked already.
std::size_t merge_remembered_sets(const RegionTable& regions, std::span<const CardSet* const> sets, CardTable& cards,
                                  Gang& gang, unsigned workers);

/// The marked cards that an evacuation has to scan, in chunks for workers to claim. It leaves the table clean.
class CardRoots {
 public:
  struct Chunk {
    const Region* region;
    Address top;  // as the pause began: promotion may be adding to the region
    Extent extent;
  };

  CardRoots(const RegionTable& regions, CardTable& cards, bool refinement_runs);

  /// Replaces `out` with the marked cards of the next chunk, if one is left.
  std::optional<Chunk> claim(std::vector<CardTable::Marked>& out);

  /// While there are candidates, most cards point to one. Finding out which do is then left to refinement: the pause
  /// passes on every card that a barrier marked, and looks only for references into what it may collect.
  [[nodiscard]] bool defers_tracked() const { return defers_tracked_; }

  /// Passes every reference that the pause cares about.
  [[nodiscard]] const ReferenceFilter& wanted() const { return wanted_; }

 private:
  CardTable& cards_;
  bool defers_tracked_;
  ReferenceFilter wanted_;
  std::vector<Chunk> regions_;
  std::size_t chunks_per_region_;
  alignas(cache_line_bytes) std::atomic<std::size_t> next_{0};
};

}  // namespace g1
