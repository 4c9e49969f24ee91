#include "concurrent/mark_backlog.h"

#include "concurrent/jitter.h"

namespace g1 {

MarkBacklog::MarkBacklog(const Geometry& geometry, std::size_t regions)
    : geometry_{geometry}, regions_{regions}, overflowed_{geometry.granules_in(regions * geometry.region_bytes())} {}

void MarkBacklog::add_array(Slots elements) {
  const std::scoped_lock lock{mutex_};
  arrays_.push_back(elements);
  has_arrays_ = true;
}

Slots MarkBacklog::take_slice() {
  constexpr std::size_t slice_length = 2048;
  if (!has_arrays_.load()) return {};
  const std::scoped_lock lock{mutex_};
  if (arrays_.empty()) return {};
  Slots& rest = arrays_.back();
  const Slots slice = rest.first(std::min(slice_length, rest.size()));
  rest = rest.subspan(slice.size());
  if (rest.empty()) arrays_.pop_back();
  has_arrays_ = !arrays_.empty();
  return slice;
}

// The bit is set before the flag, and the flag is cleared before the bits are read. So a bit that a taker misses is
// followed by a flag that sends somebody back for it.
void MarkBacklog::add_overflow(Reference reference) {
  overflows_.fetch_add(1, std::memory_order_relaxed);
  if (!overflowed_.claim<Sharing::shared>(raw(reference))) return;
  if (!flagged_[geometry_.region_of(reference)].exchange(true)) ++flagged_count_;
}

bool MarkBacklog::take_overflow(ReferenceBuffer& out) {
  if (flagged_count_.load() == 0) return false;
  const std::size_t words = geometry_.granules_in(geometry_.region_bytes()) / Bitmap::word_bits;
  for (std::uint32_t region = 0; region < regions_; ++region) {
    std::atomic<bool>& flag = flagged_[RegionIndex{region}];
    if (!flag.load() || !flag.exchange(false)) continue;
    Jitter::point();
    --flagged_count_;
    for (std::size_t word = region * words; word < (region + 1) * words; ++word) {
      for_each_bit(word, overflowed_.take_word(word), [&](Reference reference) { out.push_back(reference); });
    }
    return true;
  }
  return false;
}

}  // namespace g1
