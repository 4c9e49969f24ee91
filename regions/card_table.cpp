#include "regions/card_table.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace g1 {
namespace {

static_assert(std::endian::native == std::endian::little, "the first card of a word is its lowest byte");

constexpr std::size_t cards_per_word = sizeof(std::uint64_t);

/// The top bit of each of eight cards that is marked.
std::uint64_t marked_bits(const Card* cards) {
  constexpr std::uint64_t low_bits = 0x7F7F'7F7F'7F7F'7F7F;
  std::uint64_t word = 0;
  std::memcpy(&word, cards, sizeof word);
  return (((word & low_bits) + low_bits) | word) & ~low_bits;
}

}  // namespace

void CardTable::take_marked(Extent extent, std::vector<Marked>& out) {
  const std::uint32_t end = raw(geometry_.card_of(extent.end));
  for (std::uint32_t first = raw(geometry_.card_of(extent.begin)); first < end; first += cards_per_word) {
    std::uint64_t bits = marked_bits(cards_ + first);
    if (bits == 0) continue;
    for (; bits != 0; bits &= bits - 1) {
      const std::uint32_t index = first + (static_cast<std::uint32_t>(std::countr_zero(bits)) / 8);
      out.push_back({CardIndex{index}, cards_[index]});
    }
    std::memset(cards_ + first, 0, cards_per_word);
  }
}

void CardTable::clean(RegionIndex region) {
  if (!has_marks(region)) return;
  std::ranges::fill(cards_of(region), Card::clean);
  clear_flag(region);
}

void CardTable::move_to(CardTable& other, RegionIndex region) {
  if (!has_marks(region)) return;
  const std::span target = other.cards_of(region);
  std::ranges::transform(cards_of(region), target, target.begin(),
                         [](Card ours, Card theirs) { return theirs == Card::clean ? ours : theirs; });
  other.flags_[region].store(true, std::memory_order_relaxed);
  clean(region);
}

}  // namespace g1
