#include "concurrent/satb.h"

#include <utility>

namespace g1 {

std::size_t SatbQueue::filter(ReferenceBuffer& own) const {
  // Without a branch on the mark, the cache misses on the bitmap overlap.
  std::size_t kept = 0;
  for (const Reference reference : own) {
    own[kept] = reference;
    kept += marks_.test(raw(reference)) ? 0 : 1;
  }
  const std::size_t dropped = own.size() - kept;
  own.resize(kept);
  return dropped;
}

void SatbQueue::push_log(ReferenceBuffer& own) {
  handed_over_ += own.size();
  completed_.push(std::exchange(own, {}));
}

void SatbQueue::log_and_make_room(ReferenceBuffer& own, Reference reference) {
  own.push_back(reference);
  if (own.size() < buffer_size_) return;
  dropped_ += filter(own);
  if (own.size() < buffer_size_ && own.size() * 100 <= buffer_size_ * enqueue_percent_) return;
  push_log(own);
  own.reserve(buffer_size_);
}

void SatbQueue::flush(ReferenceBuffer& own) {
  dropped_ += filter(own);
  push_log(own);
}

void SatbQueue::hand_over(ReferenceBuffer& found) {
  filter(found);
  completed_.push(found);
  found.clear();
}

BarrierEntries SatbQueue::take_entries() {
  const std::size_t handed_over = handed_over_.exchange(0);
  return {.logged = dropped_.exchange(0) + handed_over, .handed_over = handed_over};
}

}  // namespace g1
