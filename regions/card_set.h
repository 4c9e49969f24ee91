#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>

#include "regions/address.h"

namespace g1 {

/// The memory that all card sets of a heap use, and the limit at which they coarsen instead of growing.
class CardSetBudget {
 public:
  void set_limit(std::size_t bytes) { limit_.store(bytes, std::memory_order_relaxed); }
  [[nodiscard]] std::size_t used() const { return directories_.load() + bitmaps_.load(); }
  [[nodiscard]] std::size_t peak() const { return peak_.load(); }

 private:
  friend class CardSet;

  void note_peak();

  std::atomic<std::size_t> limit_{0};  // on bitmaps: a set cannot do without its directory
  std::atomic<std::size_t> bitmaps_{0};
  std::atomic<std::size_t> directories_{0};
  std::atomic<std::size_t> peak_{0};
};

/// A remembered set: the cards that may point into some regions. Any number of threads may add to it at once.
///
/// A directory, made on first use, has a word for each zone of 2048 cards (1 MB of heap). The word coarsens:
///
///              63                            5 4     2 1 0
///   few cards | up to five 11-bit card numbers | count | 1 0 |   or all zeros, for none
///   bitmap    | address of 2048 bits                   | 0 0 |
///   full      |                                        | 1 1 |   every card, once the budget allows no bitmap
class CardSet {
 public:
  static constexpr std::uint32_t zone_cards = 2048;

  CardSet(std::size_t heap_bytes, CardSetBudget& budget);
  ~CardSet();
  CardSet(const CardSet&) = delete;
  CardSet& operator=(const CardSet&) = delete;

  void add(CardIndex card);
  /// Adds card `first` + i for each bit i. `first` is a multiple of 64.
  void add_word(CardIndex first, std::uint64_t bits);
  [[nodiscard]] bool contains(CardIndex card) const;
  [[nodiscard]] std::size_t size() const { return size_.load(std::memory_order_relaxed); }
  [[nodiscard]] std::size_t zones() const { return zones_; }

  /// Calls `visit(card)` for each card in one zone.
  template <class Visit>
  void for_each_in_zone(std::size_t zone, Visit visit) const {
    const Entry* directory = directory_.load(std::memory_order_acquire);
    if (directory == nullptr) return;
    for_each_in(directory[zone].load(std::memory_order_acquire),
                [&](std::uint32_t offset) { visit(static_cast<CardIndex>((zone * zone_cards) + offset)); });
  }

 private:
  using Entry = std::atomic<std::uint64_t>;
  using ZoneBits = std::array<std::atomic<std::uint64_t>, zone_cards / 64>;

  static constexpr std::uint64_t tag_mask = 0b11;
  static constexpr std::uint64_t few_tag = 0b10;
  static constexpr std::uint64_t full = 0b11;
  static constexpr unsigned few_limit = 5;

  static bool is_bitmap(std::uint64_t entry) { return entry != 0 && (entry & tag_mask) == 0; }
  static ZoneBits& bitmap_of(std::uint64_t entry) { return *reinterpret_cast<ZoneBits*>(entry); }
  static unsigned few_count(std::uint64_t entry) { return (entry >> 2U) & 0b111U; }
  static unsigned few_shift(unsigned position) { return 5 + (11 * position); }
  static bool holds(std::uint64_t entry, std::uint32_t offset);

  template <class Visit>
  static void for_each_in(std::uint64_t entry, Visit visit) {
    if (entry == full) {
      for (std::uint32_t offset = 0; offset < zone_cards; ++offset) visit(offset);
    } else if (is_bitmap(entry)) {
      for (std::uint32_t first = 0; const auto& word : bitmap_of(entry)) {
        for (std::uint64_t bits = word.load(std::memory_order_relaxed); bits != 0; bits &= bits - 1) {
          visit(first + static_cast<std::uint32_t>(std::countr_zero(bits)));
        }
        first += 64;
      }
    } else {
      for (unsigned i = 0; i < few_count(entry); ++i)
        visit(static_cast<std::uint32_t>(entry >> few_shift(i)) % zone_cards);
    }
  }

  Entry* directory();
  /// The entry that holds `offset` as well as the few cards of `entry`.
  std::uint64_t extended(std::uint64_t entry, std::uint32_t offset);
  void release(std::uint64_t entry);

  std::size_t zones_;
  CardSetBudget& budget_;
  std::atomic<Entry*> directory_{nullptr};
  std::atomic<std::size_t> size_{0};
};

}  // namespace g1
