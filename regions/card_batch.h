// Entering many cards in remembered sets.
//
// A card holds up to 128 references, and whether each points into a candidate is a coin toss. So a batch takes no
// branch on a reference: it sets the card's bit in a private word for the target's set, and regions without a set share
// a word that is thrown away. A word covers 64 adjacent cards, and reaches its set with at most one atomic update of
// the bitmap.
#pragma once

#include <array>
#include <cstdint>

#include "regions/remembered_sets.h"

namespace g1 {

/// One thread's. It is fastest when cards come in address order.
class CardBatch {
 public:
  explicit CardBatch(const RememberedSets& sets) : sets_{sets} {}

  /// Records `slots`, which lie on `card`. Returns whether any of them points into the young generation.
  bool record(CardIndex card, Slots slots) {
    if (raw(card) / 64 != word_) {
      flush();
      word_ = raw(card) / 64;
    }
    const Geometry geometry = sets_.geometry_;
    const RegionTags& tags = sets_.regions_.tags();
    PerRegion<std::uint16_t>& numbers = sets_.numbers_;
    const std::uint64_t bit = 1ULL << (raw(card) % 64);
    unsigned count = count_;
    unsigned seen = 0;
    for (Slot& slot : slots) {
      const Reference target = slot.load();
      const RegionIndex region = geometry.region_of(target);
      const unsigned unless_null = 0U - static_cast<unsigned>(target != Reference::null);
      const auto number = static_cast<std::uint16_t>(atomic_load(numbers[region]) & unless_null);
      seen |= tags[region] & unless_null;
      const std::uint64_t bits = bits_[number];
      bits_[number] = bits | bit;
      touched_[count] = number;
      count += static_cast<unsigned>(bits == 0);
    }
    count_ = count;
    return (seen & Tag::young) != 0;
  }

  /// Puts what was recorded in the sets. Call it before a pause can come.
  void flush();

 private:
  const RememberedSets& sets_;
  std::uint32_t word_ = 0;
  unsigned count_ = 0;
  std::array<std::uint64_t, region_limit + 1> bits_{};     // by the number of a set
  std::array<std::uint16_t, region_limit + 2> touched_{};  // the numbers whose word is not zero, and room for a repeat
};

}  // namespace g1
