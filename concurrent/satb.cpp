#include "concurrent/satb.h"

#include <utility>

namespace g1 {

void SatbQueue::filter(ReferenceBuffer& own) const {
  // Without a branch on the mark, the cache misses on the bitmap overlap.
  std::size_t kept = 0;
  for (const Reference reference : own) {
    own[kept] = reference;
    kept += marks_.test(raw(reference)) ? 0 : 1;
  }
  own.resize(kept);
}

void SatbQueue::make_room(ReferenceBuffer& own) {
  filter(own);
  if (own.size() < buffer_size_ && own.size() * 100 <= buffer_size_ * enqueue_percent_) return;
  completed_.push(std::exchange(own, {}));
  own.reserve(buffer_size_);
}

void SatbQueue::flush(ReferenceBuffer& own) {
  filter(own);
  completed_.push(std::exchange(own, {}));
}

}  // namespace g1
