// From marked cards to the reference slots on them, for refinement and for pauses.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "regions/heap_memory.h"
#include "regions/instructions.h"

namespace g1 {

/// Cards are claimed in chunks of this much heap.
inline constexpr std::size_t card_chunk_bytes = 512 * kb;

class CardScanner {
 public:
  /// Scans cards of an old or humongous region, up to `top`. What lies above it may be under construction.
  /// If only the `wanted` references matter, other slots may be skipped; then nobody else may be writing to the cards.
  CardScanner(const HeapMemory& memory, const Region& region, Address top, const ReferenceFilter* wanted = nullptr)
      : memory_{memory},
        shapes_{memory.objects},
        top_{top},
        parsable_bottom_{region.is_humongous() ? nullptr : region.parsable_bottom.load(std::memory_order_acquire)},
        humongous_{region.humongous_object},
        wanted_{wanted} {}

  /// Calls `visit(card, slots)` for the runs of slots on the first `count` of `cards`, which are in address order.
  /// Successive calls for the rest keep the prefetching going.
  template <class Visit>
  void scan(std::span<const CardTable::Marked> cards, std::size_t count, Visit visit) {
    for (std::size_t i = 0; i < count; ++i) {
      if (i + (2 * lookahead) < cards.size()) memory_.block_offsets.prefetch(cards[i + (2 * lookahead)].index);
      if (i + lookahead < cards.size()) prefetch(cards[i + lookahead].index);
      const CardTable::Marked card = cards[i];
      Address start = memory_.geometry.card_start(card.index);
      if (start >= top_) return;
      const auto visit_slots = [&](Slots slots) { visit(card, slots); };
      const Extent extent{start, std::min(start + card_bytes, top_)};
      if (wanted_ != nullptr && extent.bytes() == card_bytes) {
        scan_wanted(card.index, extent, visit_slots);
      } else {
        scan_all(card.index, extent, visit_slots);
      }
    }
  }

 private:
  static constexpr std::size_t lookahead = 3;

  void prefetch(CardIndex card) const {
    Address start = memory_.geometry.card_start(card);
    if (humongous_ == nullptr) __builtin_prefetch(memory_.block_offsets.object_covering(card));
#pragma GCC unroll 8
    for (std::size_t line = 0; line < card_bytes; line += cache_line_bytes) __builtin_prefetch(start + line);
  }

  /// Scrubbing may be rewriting the block offset. Both its values lie at or before every live object on the card.
  [[nodiscard]] Address first_object(CardIndex card) const {
    return humongous_ != nullptr ? humongous_ : memory_.block_offsets.object_covering(card);
  }

  /// The first object from `start` on that may be read, or else `end` or something beyond it.
  [[nodiscard]] Address skip_dead(Address start, Address end) const {
    if (start >= parsable_bottom_) [[likely]] {
      return start;
    }
    return memory_.next_marked({start, std::min(parsable_bottom_, end)});
  }

  template <class Visit>
  void scan_all(CardIndex card, Extent extent, Visit visit) {
    for (Address object = skip_dead(first_object(card), extent.end); object < extent.end;) {
      const Shape shape = shapes_(object);
      if (!shape.slots.empty()) visit(clip(shape.slots, extent));
      object = skip_dead(object + shape.bytes, extent.end);
    }
  }

  /// Most cards hold one or two references that matter. This finds the words that look like one with a few vector
  /// instructions, and then asks only of those whether they are slots.
  template <class Visit>
  void scan_wanted(CardIndex card, Extent extent, Visit visit) {
    const CardWords words = filter_words(extent.begin, *wanted_);
    Address next = skip_dead(first_object(card), extent.end);
    Slots slots;
    const auto visit_words = [&](Slot* first, std::uint64_t bits) {
      for (; bits != 0; bits &= bits - 1) {
        Slot* word = first + std::countr_zero(bits);
        while (next <= reinterpret_cast<Address>(word)) {
          const Shape shape = shapes_(next);
          slots = shape.slots;
          next = skip_dead(next + shape.bytes, extent.end);
        }
        if (reinterpret_cast<std::uintptr_t>(word) - reinterpret_cast<std::uintptr_t>(slots.data()) <
            slots.size_bytes())
          visit(Slots{word, 1});
      }
    };
    visit_words(reinterpret_cast<Slot*>(extent.begin), words[0]);
    visit_words(reinterpret_cast<Slot*>(extent.begin) + 64, words[1]);
  }

  const HeapMemory& memory_;
  ShapeReader shapes_;
  Address top_;
  Address parsable_bottom_;
  Address humongous_;
  const ReferenceFilter* wanted_;
};

}  // namespace g1
