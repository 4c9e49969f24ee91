// From marked cards to the reference slots on them, for refinement and for pauses.
#pragma once

#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "regions/heap_memory.h"
#include "regions/instructions.h"

namespace g1 {

/// Cards are claimed in chunks of this much heap.
inline constexpr std::size_t card_chunk_bytes = 512 * kb;

/// The references that a scan cares about: those into regions with one of `tags`, all of which lie in `range`.
struct Wanted {
  unsigned tags = 0;
  ReferenceRange range;
};

class CardScanner {
 public:
  /// Scans cards of an old or humongous region, up to `top`. What lies above it may be under construction.
  /// If only the `wanted` references matter, other slots may be skipped; then nobody else may be writing to the cards.
  CardScanner(const HeapMemory& memory, const Region& region, Address top, std::optional<Wanted> wanted = {})
      : memory_{memory},
        shapes_{memory.objects},
        top_{top},
        parsable_bottom_{region.parsable_bottom.load(std::memory_order_acquire)},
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
      if (!scan_sparse(card.index, extent, visit_slots)) scan_all(card.index, extent, visit_slots);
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

  template <class Visit>
  void scan_all(CardIndex card, Extent extent, Visit visit) {
    for (Address object = first_object(card); object < extent.end;) {
      if (object < parsable_bottom_ && humongous_ == nullptr) [[unlikely]] {
        object = memory_.next_marked({object, std::min(parsable_bottom_, extent.end)});
        if (object >= extent.end) return;
      }
      const Shape shape = shapes_(object);
      if (!shape.slots.empty()) visit(clip(shape.slots, extent));
      object += shape.bytes;
    }
  }

  /// Most cards hold one or two references that matter. This finds the words that look like one with a few vector
  /// instructions, and then asks only of those whether they are slots. Returns false if it cannot be used.
  template <class Visit>
  bool scan_sparse(CardIndex card, Extent extent, Visit visit) {
    if (!wanted_ || extent.bytes() < card_bytes) return false;
    Address object = first_object(card);
    if (object < parsable_bottom_ && humongous_ == nullptr) return false;
    CardWords words = words_in_range(extent.begin, wanted_->range);
    constexpr int few_words = 24;
    if (std::popcount(words[0]) + std::popcount(words[1]) > few_words) {
      auto* first = reinterpret_cast<Slot*>(extent.begin);
      words = {with_wanted_tag(first, words[0]), with_wanted_tag(first + 64, words[1])};
    }

    Shape shape = shapes_(object);
    const bool all_slots = clip(shape.slots, extent).size_bytes() == card_bytes;
    Address end = object + shape.bytes;
    const auto visit_words = [&](Slot* first, std::uint64_t bits) {
      if (all_slots) {
        for (; bits != 0; bits &= bits - 1) visit(Slots{first + std::countr_zero(bits), 1});
      }
      for (; bits != 0; bits &= bits - 1) {
        Slot* word = first + std::countr_zero(bits);
        for (; end <= reinterpret_cast<Address>(word); end += shape.bytes) shape = shapes_(end);
        if (static_cast<std::size_t>(word - shape.slots.data()) < shape.slots.size()) visit(Slots{word, 1});
      }
    };
    visit_words(reinterpret_cast<Slot*>(extent.begin), words[0]);
    visit_words(reinterpret_cast<Slot*>(extent.begin) + 64, words[1]);
    return true;
  }

  /// Those of the words in `bits` that would point into a region with a wanted tag. It has no branch to mispredict.
  std::uint64_t with_wanted_tag(Slot* words, std::uint64_t bits) const {
    const Geometry geometry = memory_.geometry;
    const RegionTags& tags = memory_.regions.tags();
    const unsigned wanted = wanted_->tags;
    std::uint64_t kept = 0;
    for (; bits != 0; bits &= bits - 1) {
      const int index = std::countr_zero(bits);
      kept |= std::uint64_t{(tags[geometry.region_of(words[index].load())] & wanted) != 0 ? 1U : 0U} << index;
    }
    return kept;
  }

  const HeapMemory& memory_;
  ShapeReader shapes_;
  Address top_;
  Address parsable_bottom_;
  Address humongous_;
  std::optional<Wanted> wanted_;
};

}  // namespace g1
