// Snapshot-at-the-beginning logging.
//
// Marking must find everything that was reachable when it began. A mutator could hide such an object by moving the only
// reference to it from an unscanned object to a scanned one, so each store first logs the reference that it overwrites.
// Incremental update uses the same logs for the reference that is stored.
#pragma once

#include <atomic>

#include "concurrent/buffer_queue.h"
#include "concurrent/snapshot.h"

namespace g1 {

struct BarrierEntries {
  std::size_t logged = 0;       // references to objects below TAMS
  std::size_t handed_over = 0;  // those whose objects were still unmarked when the log was filtered
};

/// The logs that threads have handed over, and the rule for when they do.
class SatbQueue {
 public:
  SatbQueue(const Snapshot& snapshot, BitmapView marks, std::size_t buffer_size, std::size_t enqueue_percent)
      : snapshot_{snapshot}, marks_{marks}, buffer_size_{buffer_size}, enqueue_percent_{enqueue_percent} {}

  /// Adds to a thread's own log. The reference may be null, or stale by the time it is read.
  void log(ReferenceBuffer& own, Reference reference) {
    if (!snapshot_.covers(reference)) return;
    // With every call in the last place, the common case saves no registers.
    if (own.size() == own.capacity() || own.size() + 1 >= buffer_size_) [[unlikely]] {
      log_and_make_room(own, reference);
    } else {
      own.push_back(reference);
    }
  }

  /// Hands over what is still unmarked in a thread's log.
  void flush(ReferenceBuffer& own);
  /// The same for references that no barrier logged, none of them null.
  void hand_over(ReferenceBuffer& found);

  /// The entries that have left the threads' logs since the last call.
  BarrierEntries take_entries();

  [[nodiscard]] BufferQueue& completed() { return completed_; }

 private:
  /// Returns how many it dropped.
  std::size_t filter(ReferenceBuffer& own) const;
  void push_log(ReferenceBuffer& own);
  void log_and_make_room(ReferenceBuffer& own, Reference reference);

  const Snapshot& snapshot_;
  BitmapView marks_;
  std::size_t buffer_size_;
  std::size_t enqueue_percent_;
  BufferQueue completed_;
  // Counted by the buffer, so that a store pays nothing for it.
  std::atomic<std::size_t> dropped_{0};
  std::atomic<std::size_t> handed_over_{0};
};

/// One thread's way into the queue. What it is given reaches a marker's inbox by Remark, unless it needs no tracing.
struct BarrierLog {
  SatbQueue& queue;
  ReferenceBuffer& own;

  void add(Reference reference) const { queue.log(own, reference); }
};

}  // namespace g1
