#include "regions/card_batch.h"

#include <utility>

namespace g1 {

void CardBatch::flush() {
  if (count_ == 0) return;
  const CardIndex first{word_ * 64};
  const CardSet* own = sets_.of(sets_.geometry_.region_of(sets_.geometry_.card_start(first)));
  for (const std::uint16_t number : std::span{touched_}.first(std::exchange(count_, 0))) {
    const std::uint64_t bits = std::exchange(bits_[number], 0);
    CardSet* set = number == 0 ? nullptr : sets_.of(RegionIndex{number - 1U});
    if (set != nullptr && set != own) set->add_word(first, bits);
  }
}

}  // namespace g1
