// From marked cards to the reference slots on them, for refinement and for pauses.
#pragma once

#include <span>
#include <vector>

#include "regions/heap_memory.h"

namespace g1 {

/// Cards are claimed in chunks of this much heap.
inline constexpr std::size_t card_chunk_bytes = 512 * kb;

class CardScanner {
 public:
  /// Scans cards of an old or humongous region, up to `top`. What lies above it may be under construction.
  CardScanner(const HeapMemory& memory, const Region& region, Address top)
      : memory_{memory},
        top_{top},
        parsable_bottom_{region.parsable_bottom.load(std::memory_order_acquire)},
        humongous_{region.humongous_object} {}

  /// Calls `visit(card, slots)` for the runs of slots on each of `cards`, which are in address order.
  template <class Visit>
  void scan(std::span<const CardTable::Marked> cards, Visit visit) const {
    for (std::size_t i = 0; i < std::min(cards.size(), lookahead); ++i) prefetch(cards[i].index);
    for (std::size_t i = 0; i < cards.size(); ++i) {
      if (i + lookahead < cards.size()) prefetch(cards[i + lookahead].index);
      const CardIndex card = cards[i].index;
      Address start = memory_.geometry.card_start(card);
      if (start >= top_) return;
      scan_card(card, {start, std::min(start + card_bytes, top_)}, [&](Slots slots) { visit(card, slots); });
    }
  }

 private:
  static constexpr std::size_t lookahead = 4;

  void prefetch(CardIndex card) const {
    Address start = memory_.geometry.card_start(card);
    if (humongous_ == nullptr) __builtin_prefetch(memory_.block_offsets.object_covering(card));
    for (std::size_t line = 0; line < card_bytes; line += cache_line_bytes) __builtin_prefetch(start + line);
  }

  template <class Visit>
  void scan_card(CardIndex card, Extent extent, Visit visit) const {
    const ObjectModel objects = memory_.objects;
    if (humongous_ != nullptr) {
      visit(clip(objects.shape_of(humongous_).slots, extent));
      return;
    }
    // Scrubbing may be rewriting this entry. Both values lie at or before every live object on the card.
    Address object = memory_.block_offsets.object_covering(card);
    while (object < extent.end) {
      if (object < parsable_bottom_) [[unlikely]] {
        object = memory_.next_marked({object, std::min(parsable_bottom_, extent.end)});
        if (object >= extent.end) return;
      }
      const Shape shape = objects.shape_of(object);
      if (!shape.slots.empty()) visit(clip(shape.slots, extent));
      object += shape.bytes;
    }
  }

  const HeapMemory& memory_;
  Address top_;
  Address parsable_bottom_;
  Address humongous_;
};

}  // namespace g1
