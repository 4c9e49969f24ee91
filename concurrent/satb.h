// Snapshot-at-the-beginning logging.
//
// Marking must find everything that was reachable when it began. A mutator could hide such an object by moving the only
// reference to it from an unscanned object to a scanned one, so each store first logs the reference that it overwrites.
#pragma once

#include "concurrent/buffer_queue.h"
#include "concurrent/snapshot.h"

namespace g1 {

/// The logs that threads have handed over, and the rule for when they do.
class SatbQueue {
 public:
  SatbQueue(const Snapshot& snapshot, BitmapView marks, std::size_t buffer_size, std::size_t enqueue_percent)
      : snapshot_{snapshot}, marks_{marks}, buffer_size_{buffer_size}, enqueue_percent_{enqueue_percent} {}

  /// Adds to a thread's own log. The reference may be null, or stale by the time it is read.
  void log(ReferenceBuffer& own, Reference overwritten) {
    if (!snapshot_.covers(overwritten)) return;
    own.push_back(overwritten);
    if (own.size() >= buffer_size_) [[unlikely]] {
      make_room(own);
    }
  }

  /// Hands over what is still unmarked in a thread's log.
  void flush(ReferenceBuffer& own);

  [[nodiscard]] BufferQueue& completed() { return completed_; }

 private:
  void filter(ReferenceBuffer& own) const;
  void make_room(ReferenceBuffer& own);

  const Snapshot& snapshot_;
  BitmapView marks_;
  std::size_t buffer_size_;
  std::size_t enqueue_percent_;
  BufferQueue completed_;
};

/// One thread's way into the queue. What it is given reaches a marker's inbox by Remark, unless it needs no tracing.
struct BarrierLog {
  SatbQueue& queue;
  ReferenceBuffer& own;

  void add(Reference reference) const { queue.log(own, reference); }
};

}  // namespace g1
