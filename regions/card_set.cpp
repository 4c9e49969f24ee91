#include "regions/card_set.h"

namespace g1 {

void CardSetBudget::note_peak() {
  const std::size_t now = used();
  for (std::size_t peak = peak_.load(); peak < now && !peak_.compare_exchange_weak(peak, now);) {
  }
}

CardSet::CardSet(std::size_t heap_bytes, CardSetBudget& budget)
    : zones_{heap_bytes / card_bytes / zone_cards}, budget_{budget} {}

CardSet::~CardSet() {
  const Entry* entries = directory_.load();
  if (entries == nullptr) return;
  for (const Entry& entry : std::span{entries, zones_}) release(entry.load(std::memory_order_relaxed));
  delete[] entries;
  budget_.directories_ -= zones_ * sizeof(Entry);
}

CardSet::Entry* CardSet::directory() {
  Entry* entries = directory_.load(std::memory_order_acquire);
  if (entries != nullptr) return entries;
  auto* fresh = new Entry[zones_];
  if (!directory_.compare_exchange_strong(entries, fresh, std::memory_order_acq_rel)) {
    delete[] fresh;
    return entries;
  }
  budget_.directories_ += zones_ * sizeof(Entry);
  budget_.note_peak();
  return fresh;
}

bool CardSet::holds(std::uint64_t entry, std::uint32_t offset) {
  if (entry == full) return true;
  if (is_bitmap(entry))
    return ((bitmap_of(entry)[offset / 64].load(std::memory_order_relaxed) >> (offset % 64)) & 1U) != 0;
  bool found = false;
  for_each_in(entry, [&](std::uint32_t held) { found = found || held == offset; });
  return found;
}

bool CardSet::contains(CardIndex card) const {
  const Entry* entries = directory_.load(std::memory_order_acquire);
  return entries != nullptr &&
         holds(entries[raw(card) / zone_cards].load(std::memory_order_acquire), raw(card) % zone_cards);
}

std::uint64_t CardSet::extended(std::uint64_t entry, std::uint32_t offset) {
  const unsigned count = few_count(entry);
  if (count < few_limit) return ((entry | few_tag) + (1U << 2U)) | (std::uint64_t{offset} << few_shift(count));

  std::size_t used = budget_.bitmaps_.load();
  do {
    if (used + sizeof(ZoneBits) > budget_.limit_.load(std::memory_order_relaxed)) return full;
  } while (!budget_.bitmaps_.compare_exchange_weak(used, used + sizeof(ZoneBits)));
  budget_.note_peak();

  auto* bits = new ZoneBits;
  const auto set = [&](std::uint32_t card) {
    (*bits)[card / 64].fetch_or(1ULL << (card % 64), std::memory_order_relaxed);
  };
  for_each_in(entry, set);
  set(offset);
  return reinterpret_cast<std::uint64_t>(bits);
}

void CardSet::release(std::uint64_t entry) {
  if (!is_bitmap(entry)) return;
  delete &bitmap_of(entry);
  budget_.bitmaps_ -= sizeof(ZoneBits);
}

void CardSet::add(CardIndex card) { add_word(CardIndex{raw(card) / 64 * 64}, 1ULL << (raw(card) % 64)); }

void CardSet::add_word(CardIndex first, std::uint64_t bits) {
  Entry& place = directory()[raw(first) / zone_cards];
  const std::uint32_t first_offset = raw(first) % zone_cards;
  while (bits != 0) {
    std::uint64_t entry = place.load(std::memory_order_acquire);
    if (is_bitmap(entry)) {
      auto& word = bitmap_of(entry)[first_offset / 64];
      if ((bits & ~word.load(std::memory_order_relaxed)) == 0) return;
      size_ += std::popcount(bits & ~word.fetch_or(bits, std::memory_order_relaxed));
      return;
    }
    const std::uint32_t offset = first_offset + static_cast<std::uint32_t>(std::countr_zero(bits));
    if (!holds(entry, offset)) {
      const std::uint64_t grown = extended(entry, offset);
      if (!place.compare_exchange_strong(entry, grown, std::memory_order_acq_rel)) {
        release(grown);
        continue;
      }
      size_ += grown == full ? zone_cards - few_limit : 1;
    }
    bits &= bits - 1;
  }
}

}  // namespace g1
